//! Finding the shortest touch that the tablet feels every time.

use std::time::Duration;

use super::{Result, Session, Stage};
use crate::CalibrateError;

/// The holds to choose from, in milliseconds. Past the last, a tap is nearly a long press.
const HOLDS_MS: [u64; 8] = [20, 35, 55, 80, 110, 150, 220, 300];
/// How many taps in a row make a hold reliable.
const REPEATS: usize = 4;
/// Added for a cold servo, a dry tip or a busy game: a missed tap costs seconds, and this costs little.
const MARGIN: Duration = Duration::from_millis(30);

/// Taps where the stylus stands, which must be over the page, and gives the hold to use.
pub fn find(session: &mut Session) -> Result<Duration> {
    session.report(Stage::TouchTime, 0.0);
    'holds: for hold in HOLDS_MS.map(Duration::from_millis) {
        for _ in 0..REPEATS {
            if session.tap(hold)?.len() != 1 {
                continue 'holds;
            }
        }
        return Ok(hold + MARGIN);
    }
    Err(CalibrateError::NotFelt)
}
