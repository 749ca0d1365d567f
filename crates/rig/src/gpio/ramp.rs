//! Constant acceleration, counted in steps.
//!
//! After `n` steps of speeding up the rate is `sqrt(start² + 2an)`, and `n` more steps bring it back to the start.
//! So one integer, the rung, is both the speed and the braking distance.

use std::time::Duration;

use crate::AxisSettings;

#[derive(Clone, Copy)]
pub struct Ramp {
    start: f64,
    top: f64,
    acceleration: f64,
}

impl Ramp {
    /// The ramp of an axis, levelling off at `top` steps a second or at the axis's own most.
    pub fn new(axis: &AxisSettings, top: f64) -> Self {
        let top = top.min(axis.max_rate).max(axis.start_rate);
        Self { start: axis.start_rate, top, acceleration: axis.acceleration }
    }

    /// The rung for the next step, given the last (none from rest) and the steps still to go.
    pub fn next_rung(&self, last: Option<i64>, to_go: i64) -> i64 {
        let highest = self.steps_to_top().ceil() as i64;
        last.map_or(0, |last| (last + 1).min(highest).min(to_go - 1).max(last - 1).max(0))
    }

    /// The time between steps on a rung.
    pub fn interval(&self, rung: i64) -> Duration {
        Duration::from_nanos((1e9 / self.rate(rung as f64)).ceil() as u64)
    }

    /// How long a move of so many steps takes from rest to rest.
    pub fn time(&self, steps: f64) -> Duration {
        let climb = self.steps_to_top().min(steps / 2.0);
        let seconds = 2.0 * (self.rate(climb) - self.start) / self.acceleration + (steps - 2.0 * climb) / self.top;
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    fn rate(&self, rung: f64) -> f64 {
        (self.start * self.start + 2.0 * self.acceleration * rung).sqrt().min(self.top)
    }

    fn steps_to_top(&self) -> f64 {
        (self.top * self.top - self.start * self.start) / (2.0 * self.acceleration)
    }
}
