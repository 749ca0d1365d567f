//! One level in play: its plan, the attempt at the pour in hand, and the count of pours.

use std::time::Duration;

use engine::{Ending, Report, Touch};
use puzzle::{Board, Cell, Pour, Travel};
use serde_json::json;

use crate::boards::Slot;
use crate::habits::{Amount, Habits};
use crate::planner::Planner;
use crate::possibilities::Possibilities;
use crate::tracker::{Tracker, Ways};

/// Failures of one pour after which it is taken to be refused by the game, and not lost by the stylus.
const FAILURES_FOR_A_REFUSAL: u32 = 5;
/// The chance that pours keep failing because the game's answer to a refused one has been mislearnt.
const MISLEARNT_REFUSAL: f64 = 0.2;
/// An advert that fades in shows the game through it too, but not for so long.
const LONGER_THAN_A_FADE: Duration = Duration::from_millis(550);
/// Seconds for a tap and the look before it, for the estimate of time left.
const TAP_SECONDS: f64 = 0.5;

/// The taps made towards the pour in hand.
#[derive(Debug, Default)]
pub(crate) struct Attempt {
    pub idle_taps: u32,
    pub failures: u32,
    /// From the end of the pour before to the first tap.
    pub delay: Option<Duration>,
    /// The tube that seemed selected between the taps, and how plainly.
    pub sign: Option<(usize, f64)>,
    /// Whether the source's top cell has been seen since, as a witness to compare with.
    pub is_source_seen: bool,
    /// The slots that have made a tube seem lifted, and when the tap before that was.
    pub seemed_lifted: Option<(Vec<Slot>, Duration)>,
    /// Since when the result has shown and could not be settled.
    pub doubt_since: Option<Duration>,
    pub hidden_since: Option<Duration>,
}

#[derive(Debug)]
pub(crate) struct Level {
    pub tracker: Tracker,
    pub planner: Planner,
    pub pours: usize,
    pub attempt: Attempt,
    /// Pours that have failed since one was made, whichever they were.
    pub failures_in_a_row: u32,
    /// The tube that the engine has been asked to tap, and the touch.
    pub aim: Option<(usize, Touch)>,
    /// Seconds between the tubes, as of the last plan.
    pub travel: Option<Travel>,
    /// When the last pour's picture came to rest, until a pour has followed or failed.
    pub at_rest_since: Option<Duration>,
    pub listens_at: Duration,
    pub last_look: Duration,
    /// Whether the stylus is so near its next touch that the look on arrival will come as soon as any.
    pub is_arriving: bool,
    pub wants_reading: bool,
    /// Whether the reader must be asked, since what is known may be wrong.
    pub wants_reader: bool,
    /// Whether the board has been read whole since the last pour.
    pub is_freshly_read: bool,
    /// Slots not yet seen as expected since the pour in hand was begun.
    pub unseen: Vec<Slot>,
    pub has_announced_restart: bool,
    /// When the board became sorted but for cells that are known and still masked.
    pub sorted_under_masks: Option<Duration>,
    /// The first and the latest look, since the last tap, that showed the game under another screen.
    pub veiled: Option<[Duration; 2]>,
}

impl Level {
    pub fn new(tracker: Tracker, pours: usize) -> Self {
        Self {
            tracker,
            planner: Planner::default(),
            pours,
            attempt: Attempt::default(),
            failures_in_a_row: 0,
            aim: None,
            travel: None,
            at_rest_since: None,
            listens_at: Duration::ZERO,
            last_look: Duration::ZERO,
            is_arriving: false,
            wants_reading: false,
            wants_reader: false,
            is_freshly_read: true,
            unseen: Vec::new(),
            has_announced_restart: false,
            sorted_under_masks: None,
            veiled: None,
        }
    }

    /// How long the plan should take, from a tube that has just been poured into or from where the stylus stood.
    pub fn seconds_left(&self, ways: &Ways, last_target: Option<usize>) -> f64 {
        let Some(travel) = &self.travel else { return 0.0 };
        let mut costs = last_target.map_or(&travel.from_start, |tube| &travel.between[tube]);
        let mut seconds = 0.0;
        for pour in &self.planner.pours {
            let to_source = costs[pour.from].max(ways.timing.turnaround().as_secs_f64());
            seconds += to_source + travel.between[pour.from][pour.to] + 2.0 * TAP_SECONDS;
            costs = &travel.between[pour.to];
        }
        seconds.round()
    }

    /// Takes a candidate for the truth, showing as `board`, and counts its pours.
    pub fn count(&mut self, ways: &mut Ways, candidate: usize, board: Board, report: &mut Report) {
        let (before, known) = (ways.habits.clone(), self.tracker.known());
        let planned = self.planner.pours.front().map(|&pour| {
            let mut planned = Board {
                rule: before.rule(),
                ..if before.hidden_pour_along() { &known } else { self.tracker.board() }.clone()
            };
            let amount = planned.pour(pour);
            (pour, crate::boards::after_pour(&known, pour, amount).tubes)
        });
        let pours = self.tracker.settle(candidate, board, &mut ways.habits);
        let is_news = announce_habits(&before, &ways.habits, report);
        self.aim = None;
        if pours.is_empty() && !is_news {
            return;
        }
        let known = self.tracker.known();
        self.planner.pours.pop_front();
        if is_news || planned.is_none_or(|(pour, tubes)| pours != [pour] || tubes != known.tubes) {
            self.planner.pours.clear();
        }
        for Pour { from, to } in pours {
            (self.pours, self.attempt, self.is_freshly_read) = (self.pours + 1, Attempt::default(), false);
            self.failures_in_a_row = 0;
            ways.down = Some(self.tracker.layout.down());
            let left = self.planner.pours.len();
            let complete = self.planner.is_complete && (left > 0 || known.is_sorted());
            let details = json!({
                "from": from + 1, "to": to + 1, "pours": self.pours, "pours_left": left, "complete": complete,
                "seconds_left": self.seconds_left(ways, Some(to)), "moves_left": complete.then_some(left),
            });
            let rest = if complete { format!("; {left} to go") } else { String::new() };
            report.say("pour", details, format!("Poured {} into {}{rest}", from + 1, to + 1));
        }
    }

    /// Notes that the awaited pour was not made.
    pub fn note_failure(&mut self, ways: &mut Ways, report: &mut Report) {
        let (pour, board) = (self.planner.pours.front().copied(), self.tracker.board().clone());
        let (delay, failures) = (self.attempt.delay, self.attempt.failures + 1);
        self.count(ways, 0, board.clone(), report);
        (self.attempt, self.at_rest_since) = (Attempt { failures, ..Attempt::default() }, None);
        let Some(pour) = pour else { return };
        // The game may have a habit that none of the possibilities allows for.
        self.tracker.possibilities.allow(&[None, Some(pour.from), Some(pour.to)], 0.05);
        self.failures_in_a_row += 1;
        if self.failures_in_a_row > 1 {
            self.tracker.doubt_selection();
            self.tracker.possibilities.doubt_refusal(MISLEARNT_REFUSAL);
        }
        if !self.planner.pours.is_empty()
            && let Some(wait) = ways.timing.learn_lost_pour(delay)
        {
            report.learnt(format!("this game ignores taps for up to {:.1} s after a pour", wait.as_secs_f64()));
        }
        if failures >= FAILURES_FOR_A_REFUSAL {
            self.attempt.failures = 0;
            self.planner.ban(&board, pour);
            report.learnt(format!("this game will not pour tube {} into tube {}", pour.from + 1, pour.to + 1));
            // A run that goes on under the masks may only be too long.
            let source = &board.tubes[pour.from];
            let may_be_too_long = ways.habits.amount() == Amount::WholeRun
                && source.cells.iter().rev().nth(source.top_run()) == Some(&Cell::Hidden);
            if let Some(other) = self.tracker.with_other_colour(pour).filter(|_| !may_be_too_long) {
                self.replace_board(other, &ways.habits, None);
            }
        }
    }

    /// Takes a board that no tap of the robot's explains.
    pub fn replace_board(&mut self, board: Board, habits: &Habits, lifted: Option<usize>) {
        self.tracker.possibilities = Possibilities::new(board, habits, &[(lifted, 1.0)]);
        self.tracker.doubt_selection();
        self.tracker.evidence.note_settled();
        self.planner.pours.clear();
        (self.attempt, self.aim, self.at_rest_since) = (Attempt::default(), None, None);
    }

    /// Whether the game has shown through a screen of its own since the last tap.
    pub fn was_veiled(&self) -> bool {
        self.veiled.is_some_and(|[first, latest]| latest >= first + LONGER_THAN_A_FADE)
    }

    pub fn forget_aim(&mut self) {
        self.aim = None;
    }

    /// Ends the level if the pour that sorts the board was seen to begin before the board went.
    pub fn win_if_begun(&mut self, ways: &mut Ways, report: &mut Report) -> Option<Ending> {
        let (candidate, chance) = self.tracker.awaited_win()?;
        let after = &self.tracker.possibilities.candidates[candidate].board;
        let is_last = after.is_sorted() || (!ways.must_uncover && self.tracker.is_sorted(after));
        let is_begun = self.tracker.evidence.proves_begun(&self.tracker.expectation(&ways.timing), candidate, chance);
        (is_last && is_begun).then(|| self.win(ways, report))
    }

    /// Ends the level, counting a last pour after which the game took the board away.
    pub fn win(&mut self, ways: &mut Ways, report: &mut Report) -> Ending {
        report.keep_frame(json!({"event": "board-gone"}));
        if let Some((candidate, _)) = self.tracker.awaited() {
            self.count(ways, candidate, self.tracker.possibilities.candidates[candidate].board.clone(), report);
        }
        Ending::won()
    }
}

/// Reports the habits that change the plan, and says whether there were any.
fn announce_habits(before: &Habits, now: &Habits, report: &mut Report) -> bool {
    let amount = (before.amount() != now.amount()).then(|| match now.amount() {
        Amount::WhatFits => "this game moves a whole run of one colour at once, or what fits of it",
        Amount::WholeRun => "this game seems to pour a run only if all of it fits",
        Amount::OneCell => "this game moves one cell at a time",
    });
    let hidden = (before.hidden_pour_along() != now.hidden_pour_along()).then(|| {
        if now.hidden_pour_along() {
            "hidden cells of the same colour pour along in this game"
        } else {
            "hidden cells end a run in this game"
        }
    });
    amount.into_iter().chain(hidden).map(|fact| report.learnt(fact)).count() > 0
}
