//! Springing faults, now or after a number of touches.

use std::ops::Range;
use std::time::Duration;

use geometry::Point;

use super::World;
use crate::optics::{Hand, Light};
use crate::setup::either_way;
use crate::{Fault, Flaw, Room};

/// A scheduled fault comes up to this long after its touch, so that it may meet any phase of a move.
const LONGEST_DELAY_MS: u64 = 6000;
const BELT_PITCH_MM: f64 = 2.0;
/// How long a hand takes to reach in, and how far it comes meanwhile.
const REACH: (f64, f64) = (0.25, 90.0);

#[derive(Default)]
pub struct Mischief {
    /// Each waits for so many more touches, and then for so long.
    planned: Vec<(Fault, usize, Duration)>,
    due: Vec<(Fault, Duration)>,
    taps_to_miss: usize,
    taps_to_double: usize,
    pours_to_make: usize,
    hand: Option<(Hand, Range<Duration>)>,
    advert_until: Duration,
    camera_down_until: Duration,
}

/// Takes one from a count, if it has one.
fn take_one(count: &mut usize) -> bool {
    count.checked_sub(1).map(|left| *count = left).is_some()
}

impl World {
    pub fn schedule(&mut self, seed: u64, faults: &[Fault], within_touches: usize) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut plan = |&fault: &Fault| {
            (fault, random.usize(..within_touches.max(1)), Duration::from_millis(random.u64(..LONGEST_DELAY_MS)))
        };
        self.mischief.planned = faults.iter().map(&mut plan).collect();
        self.mischief.due.clear();
    }

    pub fn spring(&mut self, fault: Fault, span: Duration) {
        let (random, until) = (&mut self.random, self.now.saturating_add(span));
        match fault {
            // These three are entered in the record when they take effect.
            Fault::MissedTap => return self.mischief.taps_to_miss += 1,
            Fault::DoubledTap => return self.mischief.taps_to_double += 1,
            Fault::Meddle => return self.mischief.pours_to_make += 1,
            Fault::Slip => {
                let teeth = f64::from(random.i32(3..=6) * if random.bool() { 1 } else { -1 });
                self.mechanics.rails[random.usize(..2)].slip(teeth * BELT_PITCH_MM);
            }
            Fault::Nudge => self.placement = self.placement.nudged(random),
            Fault::Light => {
                self.light = Light::of(if self.light.room == Room::Lamp { Room::Even } else { Room::Lamp }, random);
            }
            Fault::Hand => {
                let (sin, cos) = either_way(random, std::f64::consts::PI).sin_cos();
                let palm = Point::new(either_way(random, 25.0), either_way(random, 25.0));
                self.mischief.hand = Some((Hand { palm, heading: Point::new(cos, sin) }, self.now..until));
            }
            Fault::Advert => self.mischief.advert_until = until,
            Fault::CameraDrop => self.mischief.camera_down_until = until,
            Fault::Smudge => self.showing.game().into_iter().for_each(|game| game.smudge(random, until)),
        }
        self.faults.push((fault, self.now));
        // A belt that jumps under a touch drags it, however well it was aimed.
        if let Some(touch) = self.touches.last_mut().filter(|_| self.touching) {
            touch.since_fault = Some((fault, Duration::ZERO));
        }
    }

    /// Springs what is due. It runs once a frame, however the robot divides its sleep.
    pub(super) fn make_mischief(&mut self) {
        while let Some(index) = self.mischief.due.iter().position(|&(_, at)| at <= self.now) {
            let (fault, _) = self.mischief.due.remove(index);
            self.spring(fault, fault.usual_span());
        }
        let may_meddle = self.mischief.pours_to_make > 0 && !self.advert_shows();
        if may_meddle && self.showing.game().is_some_and(|game| game.meddle(&mut self.random, self.now)) {
            self.mischief.pours_to_make -= 1;
            self.faults.push((Fault::Meddle, self.now));
        }
    }

    pub(super) fn count_touch(&mut self) {
        let Mischief { planned, due, .. } = &mut self.mischief;
        let ripe = planned.extract_if(.., |(_, touches, _)| !take_one(touches));
        due.extend(ripe.map(|(fault, _, delay)| (fault, self.now + delay)));
    }

    pub(super) fn misses_tap(&mut self) -> bool {
        let misses = take_one(&mut self.mischief.taps_to_miss);
        self.faults.extend(misses.then_some((Fault::MissedTap, self.now)));
        misses
    }

    pub(super) fn doubles_tap(&mut self) -> bool {
        let doubles = take_one(&mut self.mischief.taps_to_double);
        self.faults.extend(doubles.then_some((Fault::DoubledTap, self.now)));
        doubles
    }

    pub(super) fn advert_shows(&self) -> bool {
        self.now < self.mischief.advert_until
    }

    pub(super) fn close_advert(&mut self) {
        self.mischief.advert_until = self.now;
    }

    pub(super) fn camera_is_down(&self) -> bool {
        self.now < self.mischief.camera_down_until || self.setup.has(Flaw::NoCamera)
    }

    pub(super) fn hand(&self) -> Option<Hand> {
        let (hand, stay) = self.mischief.hand.as_ref().filter(|(_, stay)| stay.contains(&self.now))?;
        let seconds = (self.now - stay.start).as_secs_f64();
        let short = REACH.1 * (1.0 - seconds / REACH.0).max(0.0) + 2.0 * (2.0 * seconds).sin();
        Some(Hand { palm: hand.palm - hand.heading * short, ..*hand })
    }
}
