//! Looking at frames through a calibration.

use calibrate::Calibration;
use geometry::{Bed, Glass, Grid, Picture, Point, Rect};
use image::RgbImage;
use rig::Machine;

use crate::Screen;
use crate::view::{Rgb, UNSEEN, View, blend, mean_of_nine, merge, widened};

/// Millimetres added round the gantry's shadow, for its calibration error, blur and backlash.
const SHADOW_MARGIN: usize = 3;
/// Pixels a millimetre in a flat picture at most: more only slows the reader.
const FINEST_FLAT: f64 = 4.5;
/// Millimetres between the places tried for a clear view.
const CLEAR_SPOT_STEP: f64 = 8.0;

/// Turns camera frames into views from straight above.
#[derive(Debug)]
pub struct Eye {
    calibration: Calibration,
    grid: Grid,
    /// The camera pixel under each pixel of the grid, if the camera sees it.
    sources: Vec<Option<[u32; 2]>>,
    /// Camera pixels between the nine that are averaged into one.
    stride: u32,
    pixels_per_mm: f64,
}

impl Eye {
    /// Works out once where each pixel of a view comes from.
    pub fn new(calibration: &Calibration) -> Self {
        let area = calibration.view();
        let grid = Grid::covering(area, 1.0);
        let [here, beside] = [0.0, 1.0].map(|mm| calibration.picture_from_glass(area.centre() + Point::new(mm, 0.0)));
        let pixels_per_mm = here.distance(beside);
        let stride = ((pixels_per_mm / 3.0).round() as u32).max(1);
        let size = calibration.picture_size();
        let picture = Rect { min: Point::new(0.0, 0.0), max: Point::new(f64::from(size[0]), f64::from(size[1])) };
        let usable = picture.grown(-f64::from(stride + 1));
        let sources = (0..grid.pixel_count())
            .map(|index| calibration.picture_from_glass(grid.centre_of(index)))
            .map(|at| usable.contains(at).then_some([at.x as u32, at.y as u32]))
            .collect();
        Self { calibration: calibration.clone(), grid, sources, stride, pixels_per_mm }
    }

    /// The calibration in use.
    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// Camera pixels in a millimetre of the glass, at its middle.
    pub fn pixels_per_mm(&self) -> f64 {
        self.pixels_per_mm
    }

    /// Whether a picture is the size that was calibrated. Any other shows nothing.
    pub fn accepts(&self, picture: &RgbImage) -> bool {
        [picture.width(), picture.height()] == self.calibration.picture_size()
    }

    /// The picture from above, with the stylus at `tip`, or with no gantry marked if nobody knows where it is.
    pub fn view(&self, picture: &RgbImage, tip: Option<Point<Bed>>) -> View {
        self.view_in_motion(picture, tip.as_slice())
    }

    /// The picture from above, with the gantry marked at every place where it may have been.
    pub fn view_in_motion(&self, picture: &RgbImage, tips: &[Point<Bed>]) -> View {
        let count = self.grid.pixel_count();
        let mut shadow = vec![false; count];
        tips.iter().for_each(|&tip| merge(&mut shadow, &self.calibration.shadow(tip, &self.grid)));
        if !self.accepts(picture) {
            return View { grid: self.grid, pixels: vec![UNSEEN; count], shadow, covered: vec![true; count] };
        }
        let mut covered = widened(&shadow, self.grid.width as usize, SHADOW_MARGIN);
        merge(&mut covered, &self.sources.iter().map(Option::is_none).collect::<Vec<_>>());
        let pixels =
            self.sources.iter().map(|source| source.map_or(UNSEEN, |at| mean_of_nine(picture, at, self.stride)));
        View { grid: self.grid, pixels: pixels.collect(), shadow, covered }
    }

    /// Where the tablet's screen lies in a view, if its edges can be seen.
    pub fn find_screen(&self, view: &View) -> Option<Screen> {
        Screen::find(view, self.calibration.page_size_mm())
    }

    /// The colour of a point of the glass, at nearly the camera's own sharpness.
    pub fn colour(&self, picture: &RgbImage, at: Point<Glass>) -> Option<Rgb> {
        let at = self.calibration.picture_from_glass(at);
        let inside = |value: f64, size: u32| value >= 1.0 && value < f64::from(size) - 1.0;
        (inside(at.x, picture.width()) && inside(at.y, picture.height()))
            .then(|| mean_of_nine(picture, [at.x as u32, at.y as u32], 1))
    }

    /// The picture from above in full detail, and where it lies on the glass.
    pub fn flatten(&self, picture: &RgbImage) -> (RgbImage, Grid) {
        let grid = Grid::covering(self.calibration.view(), 1.0 / self.pixels_per_mm.min(FINEST_FLAT));
        (self.flatten_onto(picture, grid), grid)
    }

    /// The part of the picture that lies under `grid`, from above.
    pub fn flatten_onto(&self, picture: &RgbImage, grid: Grid) -> RgbImage {
        /// Pixels of a row between exact look-ups. The lens bends a line far less than a pixel over so few.
        const SPAN: usize = 16;
        let mut flat = RgbImage::new(grid.width, grid.height);
        for (y, row) in flat.chunks_mut(3 * grid.width as usize).enumerate() {
            let source = |x: usize| {
                self.calibration.picture_from_glass(grid.glass_from_flat(Point::new(x as f64 + 0.5, y as f64 + 0.5)))
            };
            for (number, span) in row.chunks_mut(3 * SPAN).enumerate() {
                let (first, next) = (source(number * SPAN), source((number + 1) * SPAN));
                for (x, pixel) in span.chunks_mut(3).enumerate() {
                    pixel.copy_from_slice(&between_pixels(picture, first.lerp(next, x as f64 / SPAN as f64)));
                }
            }
        }
        flat
    }

    /// The place nearest in time to `from` at which the gantry hides none of `points`, or else the fewest.
    pub fn clear_spot(&self, machine: &Machine, from: Point<Bed>, points: &[Point<Glass>]) -> Point<Bed> {
        /// Millimetres a pixel of the masks tried: coarse, since hundreds may be. The margin grows with it.
        const COARSE: f64 = 2.0;
        let Some(area) = Rect::around(points.iter().copied()) else { return from };
        let grid = Grid::covering(area.grown(4.0 * COARSE), COARSE);
        let wanted: Vec<usize> = points.iter().filter_map(|&point| grid.index_of(point)).collect();
        let limits = machine.limits();
        let steps = |low: f64, high: f64, start: f64| {
            let (first, last) = (((low - start) / CLEAR_SPOT_STEP).floor(), ((high - start) / CLEAR_SPOT_STEP).ceil());
            (first as i32..=last as i32).map(move |step| start + f64::from(step) * CLEAR_SPOT_STEP)
        };
        let mut spots: Vec<Point<Bed>> = steps(limits.min.x, limits.max.x, from.x)
            .flat_map(|x| steps(limits.min.y, limits.max.y, from.y).map(move |y| limits.clamp(Point::new(x, y))))
            .collect();
        spots.sort_by_cached_key(|&spot| (machine.travel_time(from, spot), from.distance(spot) as u64));
        let mut best = (usize::MAX, from);
        for spot in spots {
            let hidden = widened(&self.calibration.shadow(spot, &grid), grid.width as usize, SHADOW_MARGIN);
            let count = wanted.iter().filter(|&&index| hidden[index]).count();
            if count < best.0 {
                best = (count, spot);
            }
            if count == 0 {
                break;
            }
        }
        best.1
    }
}

/// The colour at a point, with the picture's edge carried outwards.
#[inline]
fn between_pixels(picture: &RgbImage, at: Point<Picture>) -> Rgb {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    blend(picture.as_chunks().0, width, (at.x - 0.5).min(width as f64 - 1.001), (at.y - 0.5).min(height as f64 - 1.001))
}
