//! A window on an X11 desktop, seen by screenshots and touched with the mouse.

mod error;
mod find;
mod x11;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine::{Look, Mechanics, ScreenError, Touch, Touchscreen};
pub use error::WindowError;
pub use find::Desktop;
use find::Found;
use rig::{Camera, CameraError, Clock, Frame, lock};
use x11::{Button, Placement, Pointer};

/// How long the mouse must lie still before play goes on: longer than a hand's pause between two clicks.
const MOUSE_REST: Duration = Duration::from_secs(3);
/// How long a new size must last before play goes on, so that the game has laid itself out again.
const RESIZE_REST: Duration = Duration::from_secs(1);
/// The least time from a look or a click to the next look: two refreshes of a screen.
const REPAINT: Duration = Duration::from_millis(33);
/// The shortest click. A game that polls the mouse once a frame would miss a shorter one.
const CLICK: Duration = Duration::from_millis(40);
/// What a finger does by a press this long, a mouse does with its secondary button.
const LONG_PRESS: Duration = Duration::from_millis(500);
/// How old a look may be at a click. The game shares the processor, and on a busy one a look takes most of a second.
const FRESH: Duration = Duration::from_secs(1);
/// The longest that a watcher is kept waiting for a picture.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// Pixels from the window's bottom left corner to where the pointer waits: clear of resize handles and hot corners.
const PARKING_INSET: i32 = 6;

/// The [`Touchscreen`] of one desktop window. Clones share it.
#[derive(Clone)]
pub struct Window {
    found: Arc<Found>,
    clock: Arc<dyn Clock>,
    state: Arc<Mutex<State>>,
}

struct State {
    /// Where the pointer was last seen or put.
    pointer: [i32; 2],
    size: [i32; 2],
    /// What the person last did, and until when that holds play up.
    in_use: Option<(&'static str, Duration)>,
    /// The look that the next touch is aimed by.
    last_look: Option<Look>,
    next_look_at: Duration,
}

impl From<WindowError> for ScreenError {
    fn from(error: WindowError) -> Self {
        match error {
            WindowError::Moving => Self::Unavailable(error.to_string()),
            _ => Self::Fault(error.to_string()),
        }
    }
}

impl Window {
    /// The one window of this desktop whose title holds `title`, in any case. It is kept even if its title changes.
    pub fn open(title: &str, clock: Arc<dyn Clock>) -> Result<Self, WindowError> {
        Self::open_on(&Desktop::from_environment(), title, clock)
    }

    /// The same on any desktop.
    pub fn open_on(desktop: &Desktop, title: &str, clock: Arc<dyn Clock>) -> Result<Self, WindowError> {
        let found = find::find(desktop, title)?;
        let (pointer, size) = (found.pointer()?.at, found.placement()?.whole.size);
        tracing::debug!(title = ?found.title, ?size, "window");
        let state = State { pointer, size, in_use: None, last_look: None, next_look_at: Duration::ZERO };
        Ok(Self { found: Arc::new(found), clock, state: Arc::new(Mutex::new(state)) })
    }

    /// Whether it still exists. A game that is started again has a new window, which must be opened afresh.
    pub fn is_open(&self) -> bool {
        self.found.placement().is_ok()
    }

    /// Its whole title when it was opened.
    pub fn title(&self) -> &str {
        &self.found.title
    }

    /// Where the window lies, unless a person is using the desktop or the window cannot be seen.
    fn check(&self, state: &mut State) -> Result<Placement, ScreenError> {
        let (placement, now) = (self.found.placement()?, self.clock.now());
        if std::mem::replace(&mut state.size, placement.whole.size) != placement.whole.size {
            (state.in_use, state.last_look) = (Some(("the window has been resized", now + RESIZE_REST)), None);
        }
        self.watch_mouse(state, false)?;
        if let Some((reason, _)) = state.in_use.filter(|&(_, until)| now < until) {
            return Err(ScreenError::InUse(reason.into()));
        } else if placement.shown.is_none() {
            return Err(ScreenError::Unavailable("the window is minimised, or on another workspace".into()));
        }
        self.park(state, &placement)?;
        if placement.is_covered { Err(covered()) } else { Ok(placement) }
    }

    /// Says whether a person has used the mouse since it was last seen.
    fn watch_mouse(&self, state: &mut State, is_own_press: bool) -> Result<bool, WindowError> {
        let Pointer { at, is_pressed } = self.found.pointer()?;
        let is_used = std::mem::replace(&mut state.pointer, at) != at || (is_pressed && !is_own_press);
        if is_used {
            state.in_use = Some(("someone is using the mouse", self.clock.now() + MOUSE_REST));
        }
        Ok(is_used)
    }

    fn point_at(&self, state: &mut State, pixel: [i32; 2]) -> Result<(), WindowError> {
        self.found.move_pointer(pixel)?;
        state.pointer = self.found.pointer()?.at;
        Ok(())
    }

    /// Takes the pointer off the game. A finger does not hover, and games light up or explain what is under a mouse.
    fn park(&self, state: &mut State, placement: &Placement) -> Result<(), WindowError> {
        let Some(shown) = placement.shown.filter(|shown| shown.contains(state.pointer)) else { return Ok(()) };
        let spot = [shown.min[0] + PARKING_INSET, shown.min[1] + shown.size[1] - 1 - PARKING_INSET];
        if state.pointer != spot && shown.contains(spot) && self.found.is_under_pointer()? {
            self.point_at(state, spot)?;
        }
        Ok(())
    }
}

fn covered() -> ScreenError {
    ScreenError::Unavailable("another window covers the game's: bring the game to the front".into())
}

/// For a watcher: it changes nothing for a run.
impl Camera for Window {
    fn frame_after(&self, moment: Duration) -> Result<Frame, CameraError> {
        self.clock.sleep(moment.saturating_add(REPAINT).saturating_sub(self.clock.now()).min(LONGEST_WAIT));
        let exposed_at = self.clock.now();
        let image = self.found.placement().and_then(|placement| self.found.capture(&placement));
        let image = image.map_err(|error| CameraError::Stalled(error.to_string()))?;
        Ok(Frame { exposed_at, image: Arc::new(image), jpeg: None })
    }

    fn set_lag(&self, _lag: Duration) {}
}

impl Touchscreen for Window {
    fn clock(&self) -> Arc<dyn Clock> {
        self.clock.clone()
    }

    fn mechanics(&self) -> Mechanics {
        Mechanics::without_gantry(FRESH)
    }

    fn look(&mut self, _steady: bool) -> Result<Look, ScreenError> {
        let state = &mut *lock(&self.state);
        self.clock.sleep(state.next_look_at.saturating_sub(self.clock.now()));
        let (placement, exposed_at) = (self.check(state)?, self.clock.now());
        let image = Arc::new(self.found.capture(&placement)?);
        // What another window has just covered would be in the picture.
        if self.check(state)? != placement {
            return Err(WindowError::Moving.into());
        }
        state.next_look_at = exposed_at + REPAINT;
        Ok(state.last_look.insert(Look::of_screenshot(Frame { exposed_at, image, jpeg: None })).clone())
    }

    fn touch(&mut self, touch: &Touch) -> Result<(), ScreenError> {
        let state = &mut *lock(&self.state);
        let placement = self.check(state)?;
        let unseen = || ScreenError::Unavailable("the window has not been looked at in its present size".into());
        let at = state.last_look.as_ref().ok_or_else(unseen)?.picture_from_glass(touch.at);
        let [x, y] = [at.x, at.y].map(f64::floor);
        if !((0.0..f64::from(state.size[0])).contains(&x) && (0.0..f64::from(state.size[1])).contains(&y)) {
            return Err(ScreenError::OutOfReach);
        }
        let pixel = [placement.whole.min[0] + x as i32, placement.whole.min[1] + y as i32];
        if !placement.shown.is_some_and(|shown| shown.contains(pixel)) {
            return Err(ScreenError::Unavailable("part of the window is off the desktop: move it into view".into()));
        }
        self.point_at(state, pixel)?;
        if state.pointer != pixel || !self.found.is_under_pointer()? {
            return Err(covered());
        }
        let (button, held) = match touch.hold.unwrap_or_default() {
            hold if hold >= LONG_PRESS => (Button::Secondary, CLICK),
            hold => (Button::Primary, hold.max(CLICK)),
        };
        self.found.set_button(button, true)?;
        self.clock.sleep(held);
        self.found.set_button(button, false)?;
        state.next_look_at = self.clock.now() + REPAINT;
        // The click stands even if it closed the window, which the next look will report.
        if self.watch_mouse(state, true) == Ok(false) {
            error::unless_closed(self.park(state, &placement))?;
        }
        Ok(())
    }
}
