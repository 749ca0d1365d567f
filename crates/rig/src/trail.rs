//! Where an axis has lately been.

use std::collections::VecDeque;
use std::time::Duration;

/// Samples kept: over half a minute of unbroken travel, far more than any camera's lag.
const MOST_SAMPLES: usize = 4096;

/// Recent positions of one axis, for asking where it was when a frame was exposed.
#[derive(Debug, Default)]
pub struct Trail {
    samples: VecDeque<(Duration, f64)>,
}

impl Trail {
    /// Notes a position. A moment before the last one is taken as equal to it.
    pub fn record(&mut self, moment: Duration, mm: f64) {
        let moment = self.latest().map_or(moment, |latest| latest.max(moment));
        if self.samples.len() == MOST_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back((moment, mm));
    }

    /// Forgets everything, as when the origin changes.
    pub fn clear(&mut self) {
        self.samples.clear();
    }

    /// The moment of the last sample.
    pub fn latest(&self) -> Option<Duration> {
        self.samples.back().map(|sample| sample.0)
    }

    /// The position at `moment`: between samples a straight line, after them the last, before them unknown.
    pub fn at(&self, moment: Duration) -> Option<f64> {
        let next = self.samples.partition_point(|sample| sample.0 <= moment);
        let (before, from) = self.samples[next.checked_sub(1)?];
        Some(match self.samples.get(next) {
            Some(&(after, to)) => from + (to - from) * (moment - before).div_duration_f64(after - before),
            None => from,
        })
    }
}
