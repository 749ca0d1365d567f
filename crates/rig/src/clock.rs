//! Time, real or simulated.

use std::time::{Duration, Instant};

/// The one source of time for a rig. A moment is the [`Duration`] since the clock began.
pub trait Clock: Send + Sync {
    /// The present moment.
    fn now(&self) -> Duration;

    /// Returns once at least `span` has passed.
    fn sleep(&self, span: Duration);
}

/// The computer's monotonic clock.
#[derive(Debug)]
pub struct SystemClock {
    began: Instant,
}

impl Default for SystemClock {
    fn default() -> Self {
        Self { began: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    fn sleep(&self, span: Duration) {
        std::thread::sleep(span);
    }
}
