//! Undoing the tilt of a screen.
//!
//! What a screen shows is mostly upright and level lines, so their two vanishing points give its plane. That needs
//! no border, which a dark game on a dark bezel does not have.

use geometry::{Flat, Homography, Picture, Point, Rect};
use image::RgbImage;

use crate::lines::{Line, lines};
use crate::{Pyramid, View};

/// Lines are looked for in at most this many pixels.
const MOST_PIXELS: f64 = 900_000.0;
/// The focal length of a usual phone or webcam, in long sides of its picture.
const USUAL_FOCAL: f64 = 0.9;
/// Lines longer than this share of the picture get no more say: they are table edges as often as not.
const LONGEST_SAY: f64 = 0.1;

/// The picture as it is comes first unless a tilt has this many times its support.
const SQUARE_ON_FAVOUR: f64 = 1.15;
/// The same for a picture with no grain, which no camera took. Wavy art can give a screenshot a false tilt.
const SCREENSHOT_FAVOUR: f64 = 6.0;

/// Lines that meet in one point. In long sides from the picture's middle, that point is `(slope, 1) / closing`.
#[derive(Clone, Copy, Debug, Default)]
struct Pencil {
    /// The slope of the line through the middle.
    slope: f64,
    /// 0 for parallel lines.
    closing: f64,
}

/// A line in long sides from the picture's middle, as an equation `slope = pencil.slope + pencil.closing * lever`.
struct Vote {
    slope: f64,
    lever: f64,
    /// How far the slope may be off.
    slack: f64,
    weight: f64,
}

/// Views of the whole picture in which a screen would be square on and in true proportion, likeliest first. Each
/// has about the picture's own scale. One of them is the picture as it is.
pub fn flattenings(pyramid: &Pyramid) -> Vec<View> {
    let (width, height) = pyramid.full().dimensions();
    let halvings = (f64::from(width) * f64::from(height) / MOST_PIXELS).log(4.0).ceil().max(0.0);
    let (small, _) = pyramid.level(halvings as usize);
    let size = [f64::from(small.width()), f64::from(small.height())];
    let mut upright = votes(&lines(small, false), size);
    let mut level = votes(&lines(small, true), [size[1], size[0]]);

    let as_it_is = View { map: Homography::identity(), width, height };
    let square_on = Pencil::default().support(&upright) + Pencil::default().support(&level);
    let mut views: Vec<(f64, View)> = vec![(SQUARE_ON_FAVOUR * square_on, as_it_is)];

    // A striped cloth or a keyboard may outvote the screen, so the runner-up is offered too.
    for _ in 0..2 {
        let (down, across) = best_pair(&upright, &level);
        let support = down.support(&upright) + across.support(&level);
        let is_tilted = [down, across].iter().any(|pencil| pencil.slope.abs() > 0.003 || pencil.closing.abs() > 0.015);
        if is_tilted && views.iter().all(|other| support > 0.2 * other.0) {
            views.extend(view_of(down, across, width, height).map(|view| (support, view)));
        }
        upright.retain(|vote| down.agreement(vote) < 0.1);
        level.retain(|vote| across.agreement(vote) < 0.1);
    }
    if is_grainless(pyramid.full()) {
        views[0].0 = SCREENSHOT_FAVOUR * square_on;
    }
    views.sort_by(|a, b| b.0.total_cmp(&a.0));
    views.into_iter().map(|(_, view)| view).collect()
}

/// Whether most pixels are exactly like the ones a little to their right, beyond a JPEG's block.
fn is_grainless(picture: &RgbImage) -> bool {
    let pixels = picture.as_chunks::<3>().0;
    let same = pixels.windows(10).step_by(97).filter(|run| run[0] == run[9]).count();
    2 * 97 * same > pixels.len()
}

/// The upright and level pencils that are best together. Either may lead, and the other must be about square to it.
fn best_pair(upright: &[Vote], level: &[Vote]) -> (Pencil, Pencil) {
    let led_by = |first: &[Vote], second: &[Vote]| {
        let leader = best_pencil(first, 0.0, 0.9);
        (leader, best_pencil(second, -leader.slope, 0.09))
    };
    let (a, (across, down)) = (led_by(upright, level), led_by(level, upright));
    let merit = |(down, across): (Pencil, Pencil)| {
        (down.support(upright).sqrt() + across.support(level).sqrt())
            / (1.0 + ((down.slope + across.slope) / 0.25).powi(2))
    };
    if merit(a) >= merit((down, across)) { a } else { (down, across) }
}

fn votes(lines: &[Line], [across, along]: [f64; 2]) -> Vec<Vote> {
    let side = across.max(along);
    let vote = |line: &Line| Vote {
        slope: line.slope,
        lever: (line.slope * (line.along - along / 2.0) - (line.across - across / 2.0)) / side,
        slack: 0.006 + 0.35 / line.length,
        // Curves fall into many short lines, which must not outvote a few long ones.
        weight: line.length.min(LONGEST_SAY * side).powf(1.6) * line.contrast,
    };
    let mut votes: Vec<Vote> = lines.iter().filter(|line| line.slope.abs() < 0.9).map(vote).collect();
    votes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    votes.truncate(600);
    votes
}

/// The pencil that most lines belong to, among those whose slope is within about `spread` of `expected`.
fn best_pencil(votes: &[Vote], expected: f64, spread: f64) -> Pencil {
    let strongest = &votes[..votes.len().min(40)];
    let mut proposals = vec![Pencil { slope: expected, closing: 0.0 }];
    for (index, a) in strongest.iter().enumerate() {
        proposals.push(Pencil { slope: a.slope, closing: 0.0 });
        for b in strongest[..index].iter().filter(|b| (a.lever - b.lever).abs() > 0.08) {
            let closing = (a.slope - b.slope) / (a.lever - b.lever);
            proposals.push(Pencil { slope: a.slope - closing * a.lever, closing });
        }
    }
    let merit = |pencil: &Pencil| {
        pencil.support(votes) / (1.0 + ((pencil.slope - expected) / spread).powi(2) + pencil.closing.powi(2))
    };
    let plausible = proposals.into_iter().filter(|pencil| pencil.closing.abs() < 0.9);
    let best = plausible.map(|pencil| (merit(&pencil), pencil)).reduce(|a, b| if b.0 > a.0 { b } else { a });
    (0..5).fold(best.unwrap_or_default().1, |pencil, _| pencil.refined(votes))
}

impl Pencil {
    fn agreement(&self, vote: &Vote) -> f64 {
        let miss = (vote.slope - self.slope - self.closing * vote.lever) / vote.slack;
        (1.0 - miss * miss / 6.0).max(0.0).powi(2)
    }

    fn support(&self, votes: &[Vote]) -> f64 {
        votes.iter().map(|vote| vote.weight * self.agreement(vote)).sum()
    }

    /// One round of weighted least squares, drawn towards parallel lines when the votes lie close together.
    fn refined(self, votes: &[Vote]) -> Self {
        let weighted = || votes.iter().map(|vote| (vote.weight * self.agreement(vote) / vote.slack, vote));
        let total: f64 = weighted().map(|(weight, _)| weight).sum();
        if total <= 0.0 {
            return self;
        }
        let mean = |of: &dyn Fn(&Vote) -> f64| weighted().map(|(weight, vote)| weight * of(vote)).sum::<f64>() / total;
        let (lever, slope) = (mean(&|vote| vote.lever), mean(&|vote| vote.slope));
        let closing =
            mean(&|vote| (vote.lever - lever) * vote.slope) / (mean(&|vote| (vote.lever - lever).powi(2)) + 2e-4);
        Self { slope: slope - closing * lever, closing }
    }
}

fn view_of(down: Pencil, across: Pencil, width: u32, height: u32) -> Option<View> {
    // The two directions are square to each other in space, which gives the focal length if both recede.
    let receding = down.closing * across.closing;
    let focal = (-(down.slope + across.slope) / receding).sqrt();
    let focal = if receding.abs() > 0.02 && (0.5..2.5).contains(&focal) { focal } else { USUAL_FOCAL };
    // Equal lengths along them in space make the proportions true.
    let unit = |pencil: Pencil| 1.0 / (1.0 + pencil.slope.powi(2) + (focal * pencil.closing).powi(2)).sqrt();
    let (x, y) = (unit(across), unit(down));
    let size = Point::<Picture>::new(width.into(), height.into());
    let side = size.x.max(size.y);
    let tilt = Homography::<Flat, Picture>::from_rows([
        [x, y * down.slope, 0.0],
        [x * across.slope, y, 0.0],
        [x * across.closing / side, y * down.closing / side, 1.0],
    ]);
    let map = tilt.then(&Homography::from_rows([[1.0, 0.0, size.x / 2.0], [0.0, 1.0, size.y / 2.0], [0.0, 0.0, 1.0]]));
    let back = map.inverse()?;
    let reach = Rect::<Flat> { min: Point::new(0.0, 0.0), max: Point::new(0.0, 0.0) }.grown(0.7 * side);
    let corners = Rect { min: Point::new(0.0, 0.0), max: size }.corners();
    let area = Rect::around(corners.map(|corner| reach.clamp(back.apply(corner))))?;
    Some(View { map, width, height }.part(area, 1.0))
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn a_tilted_chequerboard_comes_out_square() {
        let (sin, cos) = 0.5_f64.sin_cos();
        let focal = USUAL_FOCAL * 800.0;
        let pitched = Homography::<Flat, Flat>::from_rows([[1.0, 0.0, 0.0], [0.0, cos, 0.0], [0.0, sin / focal, 1.0]]);
        let tilt = pitched.then(&Homography::from_rows([[0.98, -0.2, 300.0], [0.2, 0.98, 400.0], [0.0, 0.0, 1.0]]));
        let back: Homography<Picture, Flat> = tilt.inverse().unwrap();
        let picture = RgbImage::from_fn(600, 800, |x, y| {
            let at = back.apply(Point::new(x.into(), y.into()));
            Rgb([(128.0 + 100.0 * (400.0 * (at.x / 25.0).sin() * (at.y / 25.0).sin() / 25.0).tanh()) as u8; 3])
        });
        let flatten = tilt.then(&flattenings(&Pyramid::new(&picture))[0].map.inverse().unwrap());
        let [a, b, c] = [[-150.0, -150.0], [150.0, -150.0], [150.0, 150.0]].map(|at| flatten.apply(at.into()));
        assert!((a.y - b.y).abs() < 3.0 && (b.x - c.x).abs() < 3.0, "{a:?} {b:?} {c:?}");
        assert!((a.distance(b) / b.distance(c) - 1.0).abs() < 0.03);
    }
}
