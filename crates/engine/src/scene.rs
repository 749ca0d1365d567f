//! The tablet and its surroundings as they should be, against which a hand, a nudge or a slip shows.

use std::time::Duration;

use geometry::{Glass, Point, Rect};
use watch::{Backdrop, Pose, Rim, Screen};

use crate::look::{Look, Obstruction};

/// Millimetres by which the screen must have moved for that to explain an alarm. It is found no more exactly.
const LEAST_NUDGE: f64 = 2.0;
/// The pause between searches for a tablet that may have been moved.
const SEARCH_PERIOD: Duration = Duration::from_millis(900);
/// Millimetres inside the camera's view at which a hand is watched for while the screen's edges are not known.
const VIEW_INSET: f64 = 12.0;
/// Millimetres by which a board may seem to overhang the screen's edge.
const OVERHANG: f64 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Scene {
    screen: Option<Screen>,
    /// Whether a board has been seen within it. It is then kept until the tablet moves, so that it cannot drift.
    is_proved: bool,
    /// Where the tablet has been moved to, and when that was last looked for.
    moved_to: Option<Screen>,
    searched_at: Option<Duration>,
    rim: Option<Rim>,
    backdrop: Option<Backdrop>,
}

impl Scene {
    pub fn screen(&self) -> Option<Screen> {
        self.moved_to.or(self.screen)
    }

    /// Takes a first look, in which there may be no game and no tablet yet.
    pub fn begin(&mut self, look: &Look) {
        self.screen = look.find_screen();
    }

    /// Marks a look with the screen's place and whatever is in the way.
    pub fn appraise(&mut self, mut look: Look) -> Look {
        if look.is_steady() && look.tip().is_some() {
            look.circumstances.obstruction = self.obstruction(&look);
            look.circumstances.crossing = look.obstruction().and_then(|_| self.rim.as_ref()?.crossing(look.view()));
        }
        look.circumstances.screen = self.screen();
        look
    }

    fn obstruction(&mut self, look: &Look) -> Option<Obstruction> {
        let Some(rim) = self.rim.as_ref().filter(|rim| rim.is_crossed(look.view())) else {
            self.moved_to = None;
            return None;
        };
        let explains = |new: &Screen| {
            let mut moved = rim.clone();
            moved.move_to(new.pose);
            let has_moved = |old: Screen| {
                old.pose.place(old.half_size).distance(new.pose.place(old.half_size)) > LEAST_NUDGE
                    && (old.half_size[1] - new.half_size[1]).abs() <= LEAST_NUDGE
            };
            self.screen.is_some_and(has_moved) && !moved.is_crossed(look.view())
        };
        let mut moved_to = self.moved_to.filter(explains);
        if moved_to.is_none() && self.searched_at.is_none_or(|then| look.time() > then + SEARCH_PERIOD) {
            moved_to = look.find_screen().filter(explains);
            self.searched_at = Some(look.time());
        }
        self.moved_to = moved_to;
        Some(if moved_to.is_some() { Obstruction::Moved } else { Obstruction::Hand })
    }

    /// Takes a look for how things should be.
    pub fn accept(&mut self, look: &Look, board: Option<Rect<Glass>>) {
        let holds_board = |screen: &Screen| {
            let roomy = Screen { half_size: screen.half_size.map(|half| half + OVERHANG), ..*screen };
            // The board's rectangle is upright on the glass and the screen is not, so its corners may stick out.
            let sides =
                |board: Rect<Glass>| (0..4).map(move |n| board.corners()[n].lerp(board.corners()[(n + 1) % 4], 0.5));
            board.is_none_or(|board| sides(board).all(|at| roomy.contains(at)))
        };
        let before = self.screen;
        let is_alarmed = look.obstruction() == Some(Obstruction::Hand);
        let kept = self.moved_to.take().or(self.screen).filter(holds_board);
        if kept.is_none() || (board.is_some() && (!self.is_proved || is_alarmed)) {
            let is_elsewhere = |new: &Screen| {
                kept.is_none_or(|old| old.pose.origin.distance(new.pose.origin) > LEAST_NUDGE || !self.is_proved)
            };
            self.screen = look.find_screen().filter(holds_board).filter(is_elsewhere).or(kept);
        } else {
            self.screen = kept;
        }
        self.is_proved = self.screen.is_some() && (self.is_proved || board.is_some());
        tracing::debug!(screen = ?self.screen.map(|it| (<[f64; 2]>::from(it.pose.origin), it.half_size)), is_alarmed, "scene");
        match &mut self.rim {
            Some(rim) if self.screen == before && is_alarmed => rim.excuse_crossings(look.view()),
            Some(_) if self.screen == before => {}
            _ => {
                let inside = look.area().grown(-VIEW_INSET);
                let half_size = (inside.size() * 0.5).into();
                let whole_view = Screen { pose: Pose::turned(inside.centre(), 0.0), half_size };
                self.rim = Some(Rim::of(self.screen.unwrap_or(whole_view), look.view()));
            }
        }
        // A false alarm over a gantry that has slipped must not make the slip part of the backdrop.
        if !is_alarmed || self.screen != before || self.backdrop.is_none() {
            self.replace_backdrop(&[look]);
        }
    }

    /// Notes an area that the game is about to draw in.
    pub fn expect_change(&mut self, area: Rect<Glass>) {
        self.backdrop.iter_mut().for_each(|backdrop| backdrop.forget(area));
        self.rim.iter_mut().for_each(|rim| rim.excuse_within(area));
    }

    /// How far the gantry seems to be from where its steps put it.
    pub fn slip(&self, look: &Look) -> Option<Point<Glass>> {
        self.backdrop.as_ref()?.slip(look.view())
    }

    /// Follows slow changes, from a look with nothing amiss.
    pub fn remember(&mut self, look: &Look) {
        self.backdrop.iter_mut().filter(|_| look.obstruction().is_none()).for_each(|it| it.remember(look.view()));
    }

    pub fn replace_backdrop(&mut self, looks: &[&Look]) {
        match (&mut self.backdrop, looks.first().map(|look| look.view())) {
            (Some(backdrop), Some(view)) => backdrop.renew(view),
            (none, view) => *none = view.map(Backdrop::of),
        }
        looks.iter().skip(1).for_each(|look| self.remember(look));
    }
}
