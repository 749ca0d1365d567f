//! Watching the tablet's bezel for anything that reaches across it.
//!
//! A hand has to cross the bezel to get to the screen, and no game can draw there. Light changes the bezel smoothly,
//! so a sharp step along it that was not there before is something lying across it, or a tablet that has moved.

use geometry::{Glass, Point};

use crate::view::difference;
use crate::{Pose, Screen, View};

/// Millimetres outside the screen: within the narrowest bezel, and clear of the screen's glow.
const OUTSET: f64 = 3.5;
/// Millimetres along the bezel over which a step is measured.
const STEP_SPAN: f64 = 4.0;
/// Levels of 255 that make a step. The steepest glare climbs by about half as much over that span.
const SHARP_STEP: u8 = 22;
/// Millimetres of extra distance kept from the gantry, whose shadow is least exact far from the page.
const GANTRY_BERTH: f64 = 6.0;
/// Places either side in which an old step excuses a new one.
const SLACK: usize = 5;

/// The steps along an undisturbed bezel: its camera, its button, reflections.
#[derive(Clone, Debug)]
pub struct Rim {
    screen: Screen,
    steps: Vec<Option<u8>>,
}

impl Rim {
    /// The bezel round `screen` as `view` shows it.
    pub fn of(screen: Screen, view: &View) -> Self {
        Self { screen, steps: steps(&screen, view) }
    }

    /// Follows a tablet that has been moved.
    pub fn move_to(&mut self, pose: Pose) {
        self.screen.pose = pose;
    }

    /// Whether something lies across the bezel.
    pub fn is_crossed(&self, view: &View) -> bool {
        let now = steps(&self.screen, view);
        let count = now.len();
        // The tablet may have been picked up and laid the other way round.
        [0, count / 2].into_iter().all(|turn| {
            let was_smooth = |index: usize| {
                let near = |offset: usize| self.steps[(index + turn + count + offset - SLACK) % count];
                (0..=2 * SLACK).all(|offset| near(offset).is_none_or(|step| step < SHARP_STEP * 2 / 3))
            };
            (0..count).filter(|&index| now[index].is_some_and(|step| step >= SHARP_STEP) && was_smooth(index)).count()
                > 1
        })
    }
}

/// The step at each millimetre of the way round, where the camera can see it.
fn steps(screen: &Screen, view: &View) -> Vec<Option<u8>> {
    let [across, down] = screen.half_size;
    let pose = screen.pose;
    let sides = [
        (pose.down() * -(down + OUTSET), pose.across, across),
        (pose.across * (across + OUTSET), pose.down(), down),
        (pose.down() * (down + OUTSET), pose.across * -1.0, across),
        (pose.across * -(across + OUTSET), pose.down() * -1.0, down),
    ];
    let step = |at: Point<Glass>, along: Point<Glass>| {
        let [before, after] = [-0.5, 0.5].map(|share| view.colour(at + along * (share * STEP_SPAN)));
        let clear = [-1.0, 1.0].iter().all(|way| view.shows(at + along * (way * GANTRY_BERTH)));
        before.zip(after).filter(|_| clear).map(|(before, after)| difference(before, after))
    };
    let side = |(middle, along, half): (Point<Glass>, Point<Glass>, f64)| {
        let reach = (half - STEP_SPAN) as i32;
        (-reach..=reach).map(move |mm| step(pose.origin + middle + along * f64::from(mm), along))
    };
    sides.into_iter().flat_map(side).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::tests::tablet;

    #[test]
    fn a_hand_crosses_the_rim_and_glare_or_an_advert_does_not() {
        let pose = Pose::turned(Point::new(120.0, 150.0), 0.03);
        let rim = Rim::of(Screen { pose, half_size: [75.0, 100.0] }, &View::painted(|at| tablet(pose, 40, at)));
        let hand = |at: Point<Glass>| at.x > 150.0 && (at.y - 120.0).abs() < 20.0;
        let glare = |at: Point<Glass>| (90.0 * (-(at.distance(Point::new(190.0, 130.0)) / 35.0).powi(2)).exp()) as u8;
        assert!(rim.is_crossed(&View::painted(|at| if hand(at) { [70, 55, 50] } else { tablet(pose, 40, at) })));
        assert!(!rim.is_crossed(&View::painted(|at| tablet(pose, 40, at).map(|level| level + glare(at)))));
        assert!(!rim.is_crossed(&View::painted(|at| tablet(pose, (at.x * 7.0) as i64 as u8, at))));
    }
}
