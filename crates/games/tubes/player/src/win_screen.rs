//! Telling a game's own win screen from an advert, when it came so quickly that the last pour was never seen.
//!
//! A win screen is drawn on the game: its backdrop stays, perhaps darkened, or the whole of it shows faintly through. An advert replaces
//! everything. Whatever does that too cannot be told from one, and is not called a win.

use engine::Look;
use geometry::{Glass, Point};
use puzzle::Board;
use vision::Lab;

use crate::appearance::{Samples, visible};
use crate::boards::{Content, Slot, content, differing};
use crate::layout::TubeLayout;

/// Millimetres between the points compared, and inside the screen's edge that they keep.
const LATTICE: (f64, f64) = (2.5, 6.0);
/// Millimetres round the tubes that stand for the screen when its edges are not known.
const ROUND_TUBES: f64 = 15.0;
/// Levels of 255 within which a point is unchanged, and the share of the backdrop that must be.
const UNCHANGED: (f64, f64) = (12.0, 0.4);
/// The share of the light that a dark veil lets through at least. Under less, every colour is black.
const DARKEST_VEIL: f64 = 0.25;
/// Levels of 255 by which a point must have changed to be something new, and the square millimetres that must have.
const NEWS: (u8, f64) = (45, 250.0);
/// Square millimetres that a win screen changes at least: more than the cells of two tubes.
const LEAST_COVER: f64 = 1200.0;
/// The correlation of edges from which the game shows through. Unrelated pictures stay below half of it.
const SHOWS_THROUGH: f64 = 0.25;
/// ΔE by which a slot must be more like one thing than another to be seen as it, however dimly.
const DIM_LEAD: f32 = 3.0;
/// Millimetres outside a tube's wall at which the backdrop is sampled.
const BESIDE: f64 = 2.0;

/// The game's screen as it was last seen, put together from looks that each show a part.
#[derive(Clone, Debug)]
pub(crate) struct GameScreen {
    points: Vec<Point<Glass>>,
    on_tube: Vec<bool>,
    colours: Vec<Option<[u8; 3]>>,
}

impl GameScreen {
    pub fn of(look: &Look, layout: &TubeLayout) -> Self {
        let round_tubes = layout.area().unwrap_or(look.area()).grown(ROUND_TUBES);
        let pose = watch::Pose::turned(round_tubes.centre(), 0.0);
        let screen = look.screen().unwrap_or(watch::Screen { pose, half_size: (round_tubes.size() * 0.5).into() });
        let points = screen.lattice(LATTICE.0, -LATTICE.1);
        let on_tube =
            points.iter().map(|&at| layout.places.iter().any(|place| place.contains(at, LATTICE.0))).collect();
        let mut screen = Self { colours: vec![None; points.len()], points, on_tube };
        screen.remember(look);
        screen
    }

    pub fn remember(&mut self, look: &Look) {
        self.colours
            .iter_mut()
            .zip(&self.points)
            .for_each(|(colour, &at)| *colour = look.view().colour(at).or(*colour));
    }

    /// Whether something as large as a button has appeared beside the tubes since `first`. A move counter is smaller.
    pub fn has_news(&self, first: &Look, look: &Look) -> bool {
        let is_new = |at: &Point<Glass>| differs(first.view().colour(*at).zip(look.view().colour(*at)));
        let count = self.points.iter().zip(&self.on_tube).filter(|(at, on_tube)| !**on_tube && is_new(at)).count();
        count as f64 * LATTICE.0.powi(2) >= NEWS.1
    }

    /// Whether more has changed than a pour changes, since the screen was last remembered.
    pub fn is_covered(&self, look: &Look) -> bool {
        let is_new = |(then, at): &(&Option<[u8; 3]>, &Point<Glass>)| differs(then.zip(look.view().colour(**at)));
        let count = self.colours.iter().zip(&self.points).filter(is_new).count();
        count as f64 * LATTICE.0.powi(2) >= LEAST_COVER
    }

    /// Whether `look` still shows the game's backdrop, or its outlines through a veil.
    pub fn lies_under(&self, look: &Look) -> bool {
        let pairs: Vec<Option<[[u8; 3]; 2]>> =
            self.colours.iter().zip(&self.points).map(|(&then, &at)| Some([then?, look.view().colour(at)?])).collect();
        let backdrop = || pairs.iter().zip(&self.on_tube).filter_map(|(pair, on_tube)| pair.filter(|_| !on_tube));
        let brightness = |srgb: [u8; 3]| srgb.iter().map(|&level| f64::from(level)).sum::<f64>().max(1.0);
        let share_at = |gain: f64| {
            let is_same = |[then, now]: &[[u8; 3]; 2]| {
                then.iter()
                    .zip(now)
                    .all(|(&then, &now)| (f64::from(then) * gain - f64::from(now)).abs() <= UNCHANGED.0 * gain.sqrt())
            };
            backdrop().filter(is_same).count() as f64 / backdrop().count().max(1) as f64
        };
        let veil = vision::median(backdrop().map(|[then, now]| brightness(now) / brightness(then)));
        let unchanged = share_at(1.0).max(share_at(veil.clamp(DARKEST_VEIL, 1.0)));
        let mut sums = [0.0; 3];
        for (one, next) in pairs.iter().zip(pairs.iter().skip(1)).filter_map(|(one, next)| one.zip(*next)) {
            for channel in 0..3 {
                // The root keeps the bold edges of a panel from drowning the faint ones under the veil.
                let [then, now] = [0, 1].map(|when| f64::from(next[when][channel]) - f64::from(one[when][channel]));
                let [then, now] = [then, now].map(|slope| (slope.abs() - 1.5).max(0.0).sqrt().copysign(slope));
                sums = [sums[0] + then * now, sums[1] + then * then, sums[2] + now * now];
            }
        }
        let correlation = sums[0] / (sums[1] * sums[2]).sqrt().max(1.0);
        tracing::debug!(unchanged, veil, correlation, "the game under another screen");
        unchanged >= UNCHANGED.1 || correlation >= SHOWS_THROUGH
    }
}

fn differs(colours: Option<([u8; 3], [u8; 3])>) -> bool {
    colours.is_some_and(|(then, now)| then.iter().zip(now).any(|(then, now)| then.abs_diff(now) > NEWS.0))
}

/// What the slots of a last pour show of it, however dimly. They are compared with other slots of the same look.
pub(crate) struct LastPour<'a> {
    pub before: &'a Board,
    pub after: &'a Board,
    pub samples: &'a Samples,
    pub layout: &'a TubeLayout,
    pub look: &'a Look,
}

impl LastPour<'_> {
    /// Whether a cell is still in its source. A slot that looks empty would not tell, since it may be under a panel.
    pub fn is_unmade(&self) -> bool {
        differing(self.before, self.after).any(|slot| self.shows_cell(slot, self.before))
    }

    /// Whether every cell has left the source and stands in the target.
    pub fn is_made(&self) -> bool {
        differing(self.before, self.after).all(|slot @ (tube, level)| match content(self.before, tube, level) {
            None => self.shows_cell(slot, self.after),
            was => self.samples[tube][level]
                .map(Lab::from_srgb)
                .is_some_and(|lab| self.distance(lab, None, 1) + DIM_LEAD < self.distance(lab, was, 1)),
        })
    }

    /// Whether a slot plainly holds the cell that `board` has there.
    fn shows_cell(&self, (tube, level): Slot, board: &Board) -> bool {
        let (Some(srgb), held @ Some(_)) = (self.samples[tube][level], content(board, tube, level)) else {
            return false;
        };
        let (lab, place) = (Lab::from_srgb(srgb), &self.layout.places[tube]);
        // One slot alone may be alike because a panel's lettering lies on both.
        let (from_cell, from_air) = (self.distance(lab, held, 2), self.distance(lab, None, 1));
        // A panel makes the slots under it alike too, but goes on beyond the tube's walls.
        let beside = |way: f64| {
            self.look.view().colour(place.slots[level] + place.pose.across * (way * (place.half[0] + BESIDE)))
        };
        let stands_out =
            [-1.0, 1.0].into_iter().filter_map(beside).all(|it| Lab::from_srgb(it).distance(lab) > DIM_LEAD);
        tracing::debug!(tube, level, from_cell, from_air, stands_out, "a slot of the last pour");
        stands_out && from_cell < 3.0 * DIM_LEAD && from_cell + DIM_LEAD < from_air
    }

    /// ΔE to the `rank`th nearest slot that holds this either way, or to the furthest if there are fewer.
    fn distance(&self, lab: Lab, held: Content, rank: usize) -> f32 {
        let is_alike = |&(tube, level, _): &(usize, usize, _)| {
            [self.before, self.after].iter().all(|board| content(board, tube, level) == held)
        };
        let mut all: Vec<f32> =
            visible(self.samples).filter(is_alike).map(|it| Lab::from_srgb(it.2).distance(lab)).collect();
        all.sort_by(f32::total_cmp);
        all.into_iter().take(rank).next_back().unwrap_or(f32::INFINITY)
    }
}
