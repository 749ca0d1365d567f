//! Noticing a moved camera, from patches of the bed around the tablet.
//!
//! The tablet moves, the light changes and hands come and go, and each of these only makes patches unrecognisable.
//! The camera is blamed only when many are found again, all displaced by one motion, and next to none have stayed.

use geometry::{Flat, Picture, Point};
use image::RgbImage;
use serde::{Deserialize, Serialize};

/// The size on the bed of a cell, to which pictures are reduced so that noise averages out.
const CELL_MM: f64 = 0.9;
/// The side of a patch, in cells.
const SIDE: usize = 16;
/// Detail is what differs from the mean over this many cells each way. Lighting is smoother than that.
const DETAIL_RADIUS: usize = 3;
const MOST_PATCHES: usize = 64;
/// How many cells each way a patch is looked for.
const SEARCH: i32 = 32;
/// Nearer to the page than this is the bezel.
const BEZEL_MM: f64 = 14.0;
/// Nearer than this there may be browser bars or the tablet's edge, so only an all-over texture counts.
const TABLET_MM: f64 = 50.0;
/// The correlation at which a patch counts as recognised.
const LIKENESS: f32 = 0.6;
/// Smaller motions cannot be told from noise, and miss no target.
const LEAST_MOTION_MM: f64 = 1.3;
/// Fewer displaced patches than this could be one object.
const LEAST_WITNESSES: usize = 6;

/// Patches of the scene that should never move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landmarks {
    /// Camera pixels along the side of a cell.
    pixels_per_cell: u8,
    mm_per_cell: f64,
    patches: Vec<Patch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Patch {
    /// The top left cell.
    at: [u16; 2],
    /// Row by row, scaled to ±99.
    detail: Vec<i8>,
}

impl Landmarks {
    /// Chooses patches that look the same in two frames. `mm_from_page` is a pixel's distance outside the page.
    pub(crate) fn learn(
        frames: [&RgbImage; 2],
        mm_per_pixel: f64,
        mm_from_page: impl Fn(Point<Picture>) -> f64,
    ) -> Self {
        let pixels_per_cell = ((CELL_MM / mm_per_pixel).round() as u8).max(1);
        let [first, second] = frames.map(|frame| Detail::of(frame, pixels_per_cell.into()));
        let mut patches: Vec<Patch> = Vec::new();
        let places = |cells: usize| (0..(cells + 1).saturating_sub(SIDE)).step_by(2);
        for (x, y) in places(first.height).flat_map(|y| places(first.width).map(move |x| (x, y))) {
            let overlaps = |patch: &Patch| x.abs_diff(patch.at[0].into()).max(y.abs_diff(patch.at[1].into())) < SIDE;
            let corner = |(dx, dy)| Point::new((x + dx) as f64, (y + dy) as f64) * f64::from(pixels_per_cell);
            let corners = [(0, 0), (SIDE, 0), (0, SIDE), (SIDE, SIDE)].map(corner);
            let clearance = corners.into_iter().map(&mm_from_page).fold(f64::MAX, f64::min);
            if clearance < BEZEL_MM || patches.iter().any(overlaps) {
                continue;
            }
            let (once, again) = (first.window(x, y), second.window(x, y));
            let both: Window = std::array::from_fn(|cell| once[cell] + again[cell]);
            if dot(&unit(once), &unit(again)) >= LIKENESS && (clearance >= TABLET_MM || is_textured_all_over(&both)) {
                let peak = both.iter().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()));
                let detail = both.iter().map(|value| (value / peak * 99.0).round() as i8).collect();
                patches.push(Patch { at: [x as u16, y as u16], detail });
            }
        }
        let kept = patches.len().min(MOST_PATCHES);
        let patches = (0..kept).map(|index| patches[index * patches.len() / kept].clone()).collect();
        Self { pixels_per_cell, mm_per_cell: mm_per_pixel * f64::from(pixels_per_cell), patches }
    }

    /// Whether there are enough patches ever to blame the camera.
    pub fn can_tell(&self) -> bool {
        self.patches.len() >= LEAST_WITNESSES
    }

    pub fn is_sound(&self) -> bool {
        let whole = self.patches.iter().all(|patch| patch.detail.len() == SIDE * SIDE);
        whole && self.pixels_per_cell > 0 && self.patches.len() <= MOST_PATCHES
    }

    /// How far the scene has moved in `frame`, if it surely has.
    pub fn displacement_mm(&self, frame: &RgbImage) -> Option<f64> {
        if !self.can_tell() || !self.is_sound() {
            return None;
        }
        let detail = Detail::of(frame, self.pixels_per_cell.into());
        let in_place: Vec<_> = self.patches.iter().map(|patch| Likeness::of(patch, &detail, 2)).collect();
        if in_place.iter().filter(|likeness| likeness.peaks_in_place()).count() * 2 > in_place.len() {
            return None;
        }
        let likenesses: Vec<_> = self.patches.iter().map(|patch| Likeness::of(patch, &detail, SEARCH)).collect();
        let centre = Point::new(detail.width as f64, detail.height as f64) * 0.5;
        let arms: Vec<Point<Flat>> = self.patches.iter().map(|patch| patch.centre() - centre).collect();
        let shifts = likeliest_motion(&likenesses, &arms);

        let (mut moved, mut stayed) = (Vec::new(), 0);
        for (((likeness, near), &[dx, dy]), &arm) in likenesses.iter().zip(&in_place).zip(&shifts).zip(&arms) {
            let (here, there) = (likeness.at(0, 0), likeness.at(dx, dy));
            let clearly = |better: f32, worse: f32| better >= LIKENESS && 1.0 - worse > 1.5 * (1.0 - better) + 0.03;
            if clearly(there, here) {
                moved.push((arm, f64::from(dx).hypot(dy.into()) * self.mm_per_cell));
            }
            stayed += usize::from(near.peaks_in_place() && clearly(here, there));
        }
        let mm = moved.iter().map(|witness| witness.1).sum::<f64>() / moved.len() as f64;
        // Something laid on the bed is on one side of the picture. Only the bed itself is all round it.
        let all_round = moved.iter().any(|a| moved.iter().any(|b| a.0.dot(b.0) < 0.0));
        let many = moved.len() >= LEAST_WITNESSES.max(self.patches.len() / 5) && stayed * 8 <= moved.len();
        (many && all_round && mm >= LEAST_MOTION_MM).then_some(mm)
    }
}

impl Patch {
    fn centre(&self) -> Point<Flat> {
        Point::from(self.at.map(|cell| f64::from(cell) + SIDE as f64 / 2.0))
    }
}

/// Each patch's displacement under the shift, turn and zoom that best explain them all.
fn likeliest_motion(likenesses: &[Likeness], arms: &[Point<Flat>]) -> Vec<[i32; 2]> {
    /// Steps that move the furthest patch by a cell: about ±5 degrees and ±4% in all.
    const TURNS: i32 = 14;
    const ZOOMS: i32 = 6;
    let step = 1.0 / arms.iter().map(|arm| arm.length()).fold(1.0, f64::max);
    let side = 2 * SEARCH + 1;
    let mut best = (f32::MIN, Vec::new());
    for (turn, zoom) in (-TURNS..=TURNS).flat_map(|turn| (-ZOOMS..=ZOOMS).map(move |zoom| (turn, zoom))) {
        let swing = |arm: &Point<Flat>| (Point::new(-arm.y, arm.x) * f64::from(turn) + *arm * f64::from(zoom)) * step;
        let swings: Vec<_> = arms.iter().map(|arm| <[f64; 2]>::from(swing(arm)).map(|by| by.round() as i32)).collect();
        let mut votes = vec![0.0; (side * side) as usize];
        for (likeness, &[dx, dy]) in likenesses.iter().zip(&swings) {
            let (left, length) = (0.max(-dx), (side - dx.abs()) as usize);
            for y in 0.max(-dy)..side.min(side - dy) {
                let scores = &likeness.scores[((y + dy) * side + left + dx) as usize..][..length];
                let row = &mut votes[(y * side + left) as usize..][..length];
                row.iter_mut().zip(scores).for_each(|(vote, score)| *vote += score * score.max(0.0));
            }
        }
        if let Some((at, &vote)) = (0..).zip(&votes).max_by(|a, b| a.1.total_cmp(b.1)).filter(|top| *top.1 > best.0) {
            best = (vote, swings.iter().map(|[dx, dy]| [dx + at % side - SEARCH, dy + at / side - SEARCH]).collect());
        }
    }
    best.1
}

/// A patch's correlation with the frame, at each displacement up to `reach`.
struct Likeness {
    reach: i32,
    scores: Vec<f32>,
}

impl Likeness {
    fn of(patch: &Patch, detail: &Detail, reach: i32) -> Self {
        let wanted = unit(std::array::from_fn(|cell| patch.detail[cell].into()));
        let score = |dx: i32, dy: i32| {
            let [x, y] =
                [(patch.at[0], dx), (patch.at[1], dy)].map(|(at, by)| usize::try_from(i32::from(at) + by).ok());
            let seen = detail.window(x.filter(|x| x + SIDE <= detail.width)?, y.filter(|y| y + SIDE <= detail.height)?);
            Some(dot(&wanted, &seen) / (dot(&seen, &seen) + f32::EPSILON).sqrt())
        };
        let shifts = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        Self { reach, scores: shifts.map(|(dx, dy)| score(dx, dy).unwrap_or(0.0)).collect() }
    }

    fn at(&self, dx: i32, dy: i32) -> f32 {
        let within = dx.abs().max(dy.abs()) <= self.reach;
        if within { self.scores[((dy + self.reach) * (2 * self.reach + 1) + dx + self.reach) as usize] } else { 0.0 }
    }

    fn peaks_in_place(&self) -> bool {
        self.at(0, 0) >= LIKENESS && self.scores.iter().all(|&score| score <= self.at(0, 0))
    }
}

type Window = [f32; SIDE * SIDE];

/// Summed in lanes, which the compiler can do at once.
fn dot(a: &Window, b: &Window) -> f32 {
    let mut lanes = [0.0; SIDE];
    for (a, b) in a.chunks_exact(SIDE).zip(b.chunks_exact(SIDE)) {
        (0..SIDE).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}

fn unit(window: Window) -> Window {
    let length = (dot(&window, &window) + f32::EPSILON).sqrt();
    window.map(|value| value / length)
}

/// Whether every part of the window has detail, which is not so of an edge, a corner or an icon.
fn is_textured_all_over(window: &Window) -> bool {
    let mut energy = [0.0_f32; 9];
    for (cell, value) in window.iter().enumerate() {
        energy[cell / SIDE * 3 / SIDE * 3 + cell % SIDE * 3 / SIDE] += value * value;
    }
    energy.iter().all(|&part| energy.iter().all(|&other| part * 8.0 >= other))
}

/// A frame reduced to cells, less its local mean.
struct Detail {
    width: usize,
    height: usize,
    cells: Vec<f32>,
}

impl Detail {
    fn of(frame: &RgbImage, pixels_per_cell: usize) -> Self {
        let [width, height] = [frame.width(), frame.height()].map(|pixels| pixels as usize / pixels_per_cell);
        let mut grey = vec![0.0_f32; width * height];
        for (y, row) in frame.chunks_exact(3 * frame.width().max(1) as usize).take(height * pixels_per_cell).enumerate()
        {
            for (cell, pixels) in
                grey[y / pixels_per_cell * width..].iter_mut().zip(row.chunks_exact(3 * pixels_per_cell))
            {
                *cell += pixels.iter().map(|&level| u32::from(level)).sum::<u32>() as f32;
            }
        }
        let blurred = |cells: &[f32], stride: usize, length: usize| -> Vec<f32> {
            let mean = |cell: usize| {
                let place = cell / stride % length;
                let (back, on) = (place.min(DETAIL_RADIUS), (length - 1 - place).min(DETAIL_RADIUS));
                cells[cell - back * stride..=cell + on * stride].iter().step_by(stride).sum::<f32>()
                    / (back + on + 1) as f32
            };
            (0..cells.len()).map(mean).collect()
        };
        let mean = blurred(&blurred(&grey, 1, width), width, height);
        Self { width, height, cells: grey.iter().zip(mean).map(|(grey, mean)| grey - mean).collect() }
    }

    fn window(&self, x: usize, y: usize) -> Window {
        let mut window = [0.0; SIDE * SIDE];
        for (row, cells) in window.chunks_exact_mut(SIDE).enumerate() {
            cells.copy_from_slice(&self.cells[(y + row) * self.width + x..][..SIDE]);
        }
        window
    }
}

#[cfg(test)]
mod tests {
    use geometry::Rect;

    use super::*;

    const PAGE: Rect<Picture> = Rect { min: Point::new(75.0, 70.0), max: Point::new(225.0, 250.0) };

    /// A millimetre a pixel: a dark tablet with a busy toolbar, `slid` to the right on a bed of this roughness.
    fn scene(slid: u32, roughness: u8) -> RgbImage {
        let speckle = |x: u32, y: u32| fastrand::Rng::with_seed(u64::from(x / 2 * 1000 + y / 2)).u8(..);
        RgbImage::from_fn(300, 310, |x, y| {
            image::Rgb(match (x.wrapping_sub(slid), y) {
                (x @ 75..225, 35..70) => [speckle(x, y); 3],
                (58..242, 20..268) => [20; 3],
                _ => [150 + speckle(x, y) % roughness; 3],
            })
        })
    }

    #[test]
    fn a_tablet_slid_over_a_plain_or_a_rough_bed_is_not_a_moved_camera() {
        for roughness in [1, 40] {
            let then = scene(0, roughness);
            let landmarks = Landmarks::learn([&then; 2], 1.0, |at| PAGE.clamp(at).distance(at));
            assert!(landmarks.can_tell());
            assert_eq!(landmarks.displacement_mm(&scene(6, roughness)), None);
            assert_eq!(landmarks.displacement_mm(&RgbImage::new(300, 310)), None);
        }
    }
}
