//! Waiting for the page to lie under the camera, by blinking it. This also bounds the camera's lag.

use std::time::Duration;

use rig::{Frame, TabletError};

use super::{Result, Session, Stage};
use crate::CalibrateError;

/// The owner scans the code with the tablet in hand, and has this long to lay it down.
const TIME_TO_LAY: Duration = Duration::from_secs(90);
const LONGEST_LAG: Duration = Duration::from_secs(3);
/// Lets automatic exposure settle, and keeps the blinking slow enough to be harmless to watch.
const REST: Duration = Duration::from_millis(500);
/// The change in green, of 255, that marks a pixel as the page's.
const LEAST_SWING: i16 = 40;
/// A page that fills less of the picture than this is too far away to read.
const LEAST_SHARE: f64 = 0.04;
/// How many blinks in a row must cover the same pixels.
const STEADY_BLINKS: usize = 3;
/// Looking at every pixel would tell no more. A prime, so as not to keep to the same columns.
const PIXEL_STRIDE: usize = 61;

/// What blinking showed.
pub struct Blink {
    /// The least time from a blink to a frame of it: the lag, and part of a frame's period.
    pub lag: Duration,
    /// A frame of the black page.
    pub dark: Frame,
}

/// Returns once the page lies still in view. Until the lag is measured, the camera is left assuming a blink's.
pub fn wait_for_page(session: &mut Session) -> Result<Blink> {
    session.report(Stage::WaitingForPage, 0.0);
    session.rig.camera.set_lag(Duration::ZERO);
    session.page = session.tablet.size()?;
    let deadline = session.now() + TIME_TO_LAY;
    let (mut lags, mut place) = (Vec::new(), Vec::new());
    show(session, true)?;
    session.pause(REST)?;
    let mut before = session.look()?;
    for white in [false, true].into_iter().cycle() {
        show(session, white)?;
        let lag = time_to_change(session, &before, white)?;
        session.pause(REST)?;
        let after = session.look()?;
        let changed = if white { brightened(&before, &after) } else { brightened(&after, &before) };
        if lag.is_none() || !same_place(&changed, &place) {
            lags.clear();
        }
        lags.extend(lag);
        lags.sort();
        if lags.len() >= STEADY_BLINKS && !white {
            session.rig.camera.set_lag(lags[lags.len() / 2]);
            session.page = session.tablet.size()?;
            return Ok(Blink { lag: lags[0], dark: after });
        }
        if session.now() > deadline {
            break;
        }
        (before, place) = (after, changed);
    }
    Err(CalibrateError::PageNotSeen)
}

/// Whether a page has lit up between two frames.
pub fn lit_up(before: &Frame, after: &Frame) -> bool {
    let pixels = brightened(before, after);
    pixels.iter().filter(|&&pixel| pixel).count() as f64 > LEAST_SHARE * pixels.len() as f64
}

fn show(session: &Session, white: bool) -> Result<()> {
    match session.show([if white { 255 } else { 0 }; 3], &[], 0.0) {
        // The tablet turns its page as it is handled, and nothing depends on the size yet.
        Err(CalibrateError::Tablet(TabletError::Resized)) => Ok(session.tablet.size().map(drop)?),
        shown => shown,
    }
}

fn time_to_change(session: &Session, before: &Frame, white: bool) -> Result<Option<Duration>> {
    let (shown, mut waited) = (session.now(), Duration::ZERO);
    while waited < LONGEST_LAG {
        // The longer the wait, the less each frame matters.
        let frame = session.frame_after(shown + waited + waited / 4)?;
        waited = frame.exposed_at.saturating_sub(shown).max(waited + Duration::from_millis(1));
        if if white { lit_up(before, &frame) } else { lit_up(&frame, before) } {
            return Ok(Some(waited));
        }
    }
    Ok(None)
}

fn brightened(before: &Frame, after: &Frame) -> Vec<bool> {
    let pairs = before.image.pixels().zip(after.image.pixels()).step_by(PIXEL_STRIDE);
    pairs.map(|(before, after)| i16::from(after[1]) - i16::from(before[1]) > LEAST_SWING).collect()
}

fn same_place(a: &[bool], b: &[bool]) -> bool {
    let count = |test: fn(bool, bool) -> bool| a.iter().zip(b).filter(|&(&a, &b)| test(a, b)).count();
    count(|a, b| a != b) * 20 < count(|a, b| a && b)
}
