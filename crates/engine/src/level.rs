//! What every phase of a level works with: the world, the game, the owner's orders and the count of setbacks.

use std::collections::BTreeMap;
use std::time::Duration;

use geometry::{Picture, Point};
use watch::{ButtonError, Pose};

use crate::button::{NEXT, RESTART, TaughtButton};
use crate::event::{Event, Outcome, Report};
use crate::game::{Context, Ending, Game, Step};
use crate::hand_alarm::HandAlarm;
use crate::look::Look;
use crate::touchscreen::{ScreenError, Stylus};
use crate::waiting::{Cause, Waiting};
use crate::world::{Answer, Request, Start, World};

/// Recoveries since the last move, and in all.
#[derive(Debug, Default)]
pub(crate) struct Setbacks {
    pub in_a_row: u32,
    pub in_level: u32,
    pub moves_then: usize,
}

pub(crate) struct LevelRun<'a> {
    world: &'a mut dyn World,
    pub game: &'a mut dyn Game,
    /// Its buttons and its pause are kept up to date.
    pub start: Start,
    pub now: Duration,
    pub stylus: Stylus,
    pub is_stopped: bool,
    /// Whether the phase in hand must give way to a pause. Making the owner's own tap need not.
    pub heeds_pause: bool,
    pub is_prepared: bool,
    pub owners_touch: Option<Point<Picture>>,
    /// Whether the owner has told the game something, or changed the buttons, since the screen was last read.
    pub has_news: bool,
    /// The look from which the level was first read.
    pub first_look: Option<Look>,
    /// For each button by its place in the list, how often it has been tried with no effect, and when last.
    pub presses: BTreeMap<usize, (u32, Duration)>,
    /// How old the latest look was when it came.
    pub look_lag: Duration,
    pub alarm: HandAlarm,
    pub waiting: Option<Waiting>,
    pub setbacks: Setbacks,
}

impl<'a> LevelRun<'a> {
    pub fn new(world: &'a mut dyn World, game: &'a mut dyn Game, start: Start) -> Self {
        Self {
            world,
            game,
            now: start.now,
            stylus: start.stylus,
            is_stopped: false,
            heeds_pause: false,
            is_prepared: start.level > 1,
            start,
            owners_touch: None,
            has_news: false,
            first_look: None,
            presses: BTreeMap::new(),
            look_lag: Duration::ZERO,
            alarm: HandAlarm::default(),
            waiting: None,
            setbacks: Setbacks::default(),
        }
    }

    pub fn ask(&mut self, request: Request) -> Result<Answer, ScreenError> {
        use Request::{Clear, Move, Prepare, Sleep, Uncover};
        // The order may have come in the middle of a step, which must then neither start the gantry nor let it run on.
        if self.heeds_pause
            && self.start.paused
            && matches!(request, Prepare | Move(_) | Uncover { .. } | Clear | Sleep { .. })
        {
            return Err(ScreenError::Cancelled);
        }
        let mut answer = self.world.ask(&request);
        (self.now, self.stylus) = (answer.now, answer.stylus);
        if let Some(orders) = answer.orders.take() {
            (self.start.paused, self.is_stopped) = (orders.paused, orders.stopped);
            self.owners_touch = orders.touch.or(self.owners_touch);
            orders.messages.iter().for_each(|message| self.game.hear(message));
            if !orders.messages.is_empty() || orders.buttons.is_some() {
                self.has_news = true;
                self.waiting.iter_mut().for_each(|waiting| waiting.renew_patience(answer.now));
            }
            self.waiting.iter_mut().filter(|_| !orders.messages.is_empty()).for_each(Waiting::ask_again);
            if let Some(buttons) = orders.buttons {
                (self.start.buttons, self.presses) = (buttons, BTreeMap::new());
            }
        }
        answer.error.take().map_or(Ok(answer), Err)
    }

    pub fn look(&mut self, steady: bool) -> Result<Look, ScreenError> {
        let look = self.ask(Request::Look { steady })?.look;
        let look = look.ok_or_else(|| ScreenError::Fault("the screen gave no picture".into()))?;
        self.alarm.note(&look);
        self.look_lag = self.now.saturating_sub(look.time());
        Ok(look)
    }

    /// Sleeps, unless the owner says something meanwhile.
    pub fn sleep(&mut self, span: Duration) -> Result<(), ScreenError> {
        self.ask(Request::Sleep { until: Some(self.now + span), or_arrival: None }).map(drop)
    }

    /// Waits for the stylus, and says whether it is there: the owner may say something first.
    pub fn arrive(&mut self) -> Result<bool, ScreenError> {
        if !self.stylus.arrives_in.is_zero() {
            self.ask(Request::Sleep { until: None, or_arrival: Some(Duration::ZERO) })?;
        }
        Ok(self.stylus.arrives_in.is_zero())
    }

    pub fn say(&mut self, event: Event) {
        tracing::info!("{event}");
        self.world.say(&event);
    }

    pub fn show(&mut self, look: &Look) {
        self.world.show(&self.game.overlay(look));
    }

    pub fn keep_frame(&mut self, finding: &serde_json::Value) {
        self.world.keep_frame(finding);
    }

    /// Calls the game, and passes on what it reports.
    pub fn consult<T>(&mut self, call: impl FnOnce(&mut dyn Game, &mut Report) -> T) -> T {
        let mut report = Report::default();
        let result = call(self.game, &mut report);
        self.pass_on(report);
        result
    }

    fn pass_on(&mut self, report: Report) {
        report.findings.iter().for_each(|finding| self.world.keep_frame(finding));
        report.events.into_iter().for_each(|event| self.say(event));
    }

    pub fn next_step(&mut self) -> Step {
        let named = self.start.buttons.iter().map(|button| button.name.clone());
        let buttons: Vec<String> = named.chain(self.start.restart_at.map(|_| RESTART.into())).collect();
        let (mechanics, mut report) = (&self.start.mechanics, Report::default());
        let context = Context {
            now: self.now,
            stylus: self.stylus.at,
            travel: &mechanics.travel,
            touch_error: mechanics.touch_error,
            buttons: &buttons,
        };
        let step = self.game.next_step(&context, &mut report);
        self.pass_on(report);
        step
    }

    /// Whether any taught button closes what covers the game.
    pub fn can_close_adverts(&self) -> bool {
        self.start.buttons.iter().any(|button| button.name != NEXT && !self.game.own_buttons().contains(&&*button.name))
    }

    /// The newest of the buttons that `wanted` picks which `look` shows: its place in the list, and on the glass.
    pub fn find_button(&self, look: &Look, wanted: impl Fn(usize, &str) -> bool) -> Option<(usize, Pose)> {
        let buttons = self.start.buttons.iter().enumerate().rev();
        let mut buttons = buttons.filter(|(index, button)| wanted(*index, &button.name)).peekable();
        buttons.peek()?;
        // Once a board has been seen on it, the screen is followed from look to look, and finding it afresh is dear.
        let is_followed = look.obstruction().is_none() && (self.start.level > 1 || self.first_look.is_some());
        let afresh = (!is_followed || look.screen().is_none()).then(|| look.find_screen()).flatten();
        let screens: Vec<_> = look.screen().into_iter().chain(afresh).collect();
        buttons.find_map(|(index, button)| Some((index, button.find(look, &screens)?)))
    }

    /// The restart button that the options place, as it looked when the level began.
    pub fn placed_restart(&self) -> Option<Result<TaughtButton, ButtonError>> {
        let (fractions, look) = self.start.restart_at.zip(self.first_look.as_ref())?;
        let Some(screen) = look.screen().or_else(|| look.find_screen()) else {
            return Some(Err(ButtonError::NoScreen));
        };
        let at = screen.at_fractions(fractions, self.game.down().unwrap_or(screen.pose.down()));
        Some(TaughtButton::learn_on(RESTART, look, Some(screen), at))
    }

    /// Takes the latest look for how the scene should be.
    pub fn accept_scene(&mut self, board_in_view: bool) -> Result<(), ScreenError> {
        self.alarm.clear();
        self.ask(Request::AcceptScene(self.game.board_area().filter(|_| board_in_view))).map(drop)
    }

    /// Notes that something is still in the way: says so, later calls the owner, and at last gives an ending.
    pub fn keep_waiting(&mut self, cause: Cause, reason: &str, doubtful: &[[usize; 2]]) -> Option<Ending> {
        let (now, patience) = (self.now, self.start.patience);
        let waiting = self.waiting.get_or_insert_with(|| Waiting::begin(now));
        if waiting.is_out_of(patience, now) {
            let seconds = patience.unwrap_or_default().as_secs();
            return Some(Ending::new(Outcome::GaveUp, format!("waited {seconds} s: {reason}")));
        }
        let event = waiting.event((now, patience), cause, reason, doubtful)?;
        if matches!(event, Event::NeedsOwner { .. }) {
            self.keep_frame(&serde_json::json!({"event": "refusal", "reason": reason}));
        }
        self.say(event);
        None
    }

    /// Whether the last thing waited for was the screen itself, which is then being asked over and over.
    pub fn is_screen_away(&self) -> bool {
        self.waiting.as_ref().is_some_and(|waiting| waiting.mentioned == Some(Cause::Screen))
    }

    pub fn waited(&self) -> Duration {
        self.waiting.as_ref().map_or(Duration::ZERO, |waiting| waiting.lasted(self.now))
    }

    /// Notes that nothing is in the way.
    pub fn stop_waiting(&mut self) {
        if self.waiting.take().is_some_and(|waiting| waiting.mentioned.is_some()) {
            self.game.interrupted();
            self.say(Event::Resumed);
        }
    }

    /// Drops the touch that the owner asked for, if any.
    pub fn drop_owners_touch(&mut self, reason: &str) {
        if self.owners_touch.take().is_some() {
            self.say(Event::Dropped { reason: reason.into() });
        }
    }
}
