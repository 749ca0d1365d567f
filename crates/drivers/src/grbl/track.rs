//! Where the carriage is, from status reports that come ten times a second.

use std::time::Duration;

use geometry::{Bed, Point};
use rig::Trail;

use super::settings::Pace;

#[derive(Default)]
pub struct Track {
    motors: Point<Bed>,
    /// Trails the motors by up to `half_play`.
    carriage: Point<Bed>,
    half_play: [f64; 2],
    /// The sign of each axis's last motion.
    heading: [f64; 2],
    trails: [Trail; 2],
    /// The motors' target and pace, while they are under way.
    course: Option<(Point<Bed>, Pace)>,
    mm_per_second: f64,
}

impl Track {
    pub fn carriage(&self) -> Point<Bed> {
        self.carriage
    }

    pub fn motors(&self) -> Point<Bed> {
        self.motors
    }

    pub fn forget(&mut self) {
        *self = Self { half_play: self.half_play, ..Self::default() };
    }

    pub fn homed(&mut self, motors: Point<Bed>, heading: [f64; 2], now: Duration) {
        (self.motors, self.heading) = (motors, heading);
        self.set_backlash(self.half_play.map(|half| 2.0 * half));
        self.record(now);
    }

    pub fn set_backlash(&mut self, mm: [f64; 2]) {
        self.half_play = mm.map(|mm| mm / 2.0);
        self.carriage = self.motors - [0, 1].map(|axis| self.heading[axis] * self.half_play[axis]).into();
    }

    /// Where the motors must go to leave the carriage at `target`.
    pub fn aim(&self, target: Point<Bed>) -> Point<Bed> {
        /// Less than a step: not worth crossing the play for.
        const NEAR_MM: f64 = 0.02;
        let along = |target: f64, carriage: f64, motor, half: f64| {
            if (target - carriage).abs() < NEAR_MM { motor } else { target + half.copysign(target - carriage) }
        };
        Point::new(
            along(target.x, self.carriage.x, self.motors.x, self.half_play[0]),
            along(target.y, self.carriage.y, self.motors.y, self.half_play[1]),
        )
    }

    pub fn set_off(&mut self, target: Point<Bed>, pace: Pace, now: Duration) {
        (self.course, self.mm_per_second) = (Some((target, pace)), 0.0);
        self.record(now);
    }

    /// Takes in a report made at `moment`.
    pub fn observe(&mut self, motors: Point<Bed>, at_rest: bool, mut moment: Duration) {
        let Some(latest) = self.trails[0].latest() else { return };
        let (moved, seconds) = (motors - self.motors, moment.saturating_sub(latest).as_secs_f64());
        self.mm_per_second = if seconds > 0.0 { moved.length() / seconds } else { self.mm_per_second };
        if let Some((_, pace)) = self.course.take_if(|_| at_rest) {
            // It came to rest at some time since the last report.
            let soonest = moved.length() / pace.mm_per_second + pace.mm_per_second / pace.acceleration;
            moment = latest + Duration::from_secs_f64(seconds.min(soonest));
        }
        for (heading, moved) in self.heading.iter_mut().zip([moved.x, moved.y]).filter(|(_, mm)| mm.abs() > 1e-6) {
            *heading = moved.signum();
        }
        let half = Point::from(self.half_play);
        self.carriage = geometry::Rect { min: motors - half, max: motors + half }.clamp(self.carriage);
        self.motors = motors;
        self.record(moment);
    }

    /// Between reports, a straight line; since the last, onwards at the speed that it should have by now.
    pub fn at(&self, moment: Duration) -> Option<Point<Bed>> {
        let Some(since) = moment.checked_sub(self.trails[0].latest()?) else {
            return Some(Point::new(self.trails[0].at(moment)?, self.trails[1].at(moment)?));
        };
        let Some((target, pace)) = self.course.filter(|course| course.0 != self.motors) else {
            return Some(self.carriage);
        };
        let (seconds, ahead) = (since.as_secs_f64(), target - self.motors);
        let mm = seconds * (self.mm_per_second + pace.acceleration * seconds / 2.0).min(pace.mm_per_second);
        Some(self.carriage + ahead * (mm / ahead.length()).min(1.0))
    }

    fn record(&mut self, moment: Duration) {
        self.trails[0].record(moment, self.carriage.x);
        self.trails[1].record(moment, self.carriage.y);
    }
}
