//! From the verdict on a look to what a level does about it.

use std::time::Duration;

use engine::{Ending, Judgement, Look, Report};
use serde_json::json;

use crate::boards::{Slot, slots};
use crate::judge::{ANSWER_TIME, Sight, Verdict};
use crate::level::Level;
use crate::tracker::Ways;

/// The time between looks while a pour is under way, and while the last one is, which a win screen may cut short.
const LOOK_PERIOD: (Duration, Duration) = (Duration::from_millis(200), Duration::from_millis(60));
/// Taps in a row that should not have poured, after which the robot has lost its way.
const MOST_IDLE_TAPS: u32 = 6;
/// The chance that a tube which stands out of place is selected, whatever the taps were.
const SEEMS_LIFTED: f64 = 0.9;
/// How long a result may stay in doubt, with the gantry aside, before the whole board is read.
const LONGEST_DOUBT: Duration = Duration::from_millis(2500);
/// How long the gantry is given to uncover what is hidden: a slow one's way across the screen.
const LONGEST_UNCOVERING: Duration = Duration::from_secs(20);

impl Level {
    pub fn wants_look_at(&self, ways: &Ways) -> Option<Duration> {
        let tapped_at = self.tracker.evidence.tapped_at;
        if self.tracker.awaited_win().is_some() {
            return Some(self.last_look + LOOK_PERIOD.1);
        } else if self.tracker.awaited().is_none() {
            // A source seen to answer saves going back to it afterwards.
            let is_curious =
                self.attempt.idle_taps == 1 && !self.attempt.is_source_seen && !ways.selection.is_hopeless();
            return (is_curious && !self.is_arriving).then(|| self.last_look + 3 * LOOK_PERIOD.0);
        }
        // One early look shows the source leave. Then there is nothing new until the pour is nearly over.
        let nearly_over =
            ways.timing.pour_time().filter(|_| self.last_look > tapped_at).map(|usual| tapped_at + usual / 2);
        let period = if self.attempt.hidden_since.is_some() { 2 * LOOK_PERIOD.0 } else { LOOK_PERIOD.0 };
        Some((self.last_look + period).max(nearly_over.unwrap_or_default()))
    }

    pub fn judge(&mut self, ways: &mut Ways, look: &Look, report: &mut Report) -> Judgement {
        self.last_look = look.time();
        let sight = self.tracker.sight(look);
        let is_replaced = self.tracker.is_replaced(&ways.timing, look, &sight.samples);
        let verdict = if is_replaced { Verdict::Gone } else { self.tracker.judge(&ways.timing, &sight) };
        tracing::debug!(?verdict, "judged");
        if matches!(verdict, Verdict::Unchanged | Verdict::Poured { .. } | Verdict::Hidden(_)) {
            self.unseen.retain(|&(tube, level)| sight.samples[tube][level].is_none());
        }
        match verdict {
            Verdict::Unchanged if self.attempt.idle_taps > MOST_IDLE_TAPS => {
                // A tube that always seems lifted has been misread, which what is known cannot mend.
                (self.attempt.idle_taps, self.wants_reader) = (0, true);
                // Or the plan tries a pour that the game's habits have since all but ruled out.
                self.planner.pours.clear();
                Judgement::Unexpected("the taps do not select the tubes that they should".into())
            }
            Verdict::Unchanged => {
                let source = self.planner.pours.front().map(|pour| pour.from);
                let top = source.and_then(|tube| {
                    sight.samples[tube].get(self.tracker.board().tubes[tube].cells.len().checked_sub(1)?)
                });
                let has_answered =
                    self.attempt.sign.is_some() && look.time() >= self.tracker.evidence.tapped_at + 2 * ANSWER_TIME;
                self.attempt.is_source_seen |= has_answered && top.is_some_and(Option::is_some);
                self.follow_looks(ways, look, &sight);
                Judgement::AsExpected
            }
            Verdict::Lifted(tube) => {
                self.judge_lift(ways, tube, &sight);
                Judgement::Changing
            }
            Verdict::Poured { candidate, at_rest, is_proved } => {
                self.judge_result(ways, (look, &sight), (candidate, at_rest, is_proved), report)
            }
            Verdict::NoPour => self.judge_failure(ways, look, report),
            Verdict::Changing => Judgement::Changing,
            Verdict::Hidden(hidden) => self.uncover(&hidden, look),
            Verdict::Gone => {
                if self.tracker.shows_win_screen(look, &sight.samples, false) {
                    self.veiled = Some([self.veiled.map_or(look.time(), |veiled| veiled[0]), look.time()]);
                    if self.was_veiled() && self.tracker.shows_sorted(look, &sight.samples) {
                        return Judgement::Ended(self.win(ways, report));
                    }
                }
                self.win_if_begun(ways, report).map_or(Judgement::Gone, Judgement::Ended)
            }
            // A small panel over the finished board is no setback.
            Verdict::Unexplained if self.tracker.awaited_win().is_some() => self.read_whole(),
            Verdict::Unexplained => Judgement::Unexpected("the board is not as expected".into()),
        }
    }

    /// A tap lifts a tube or puts it back. So slots that are amiss both before and after one show a smudge or glare.
    fn judge_lift(&mut self, ways: &Ways, tube: usize, sight: &Sight) {
        let (tapped_at, tracker) = (self.tracker.evidence.tapped_at, &mut self.tracker);
        let amiss = tracker.expectation(&ways.timing).misfits(tracker.board(), &sight.samples);
        let earlier = self.attempt.seemed_lifted.replace((amiss.clone(), tapped_at));
        if earlier.is_some_and(|(slots, then)| slots == amiss && then < tapped_at) {
            tracing::debug!(?amiss, "blemished");
            tracker.appearance.blind.extend(amiss);
            tracker.possibilities.allow(&[None, Some(tube)], SEEMS_LIFTED);
        } else {
            tracker.possibilities.allow(&[Some(tube)], SEEMS_LIFTED);
        }
        self.aim = None;
    }

    /// Signs that have misled once may rest on a wrong memory, so after that the outcomes alone decide.
    pub fn heed_signs(&mut self, ways: &Ways, look: &Look) {
        if self.failures_in_a_row < 2 {
            self.tracker.weigh_signs(&ways.selection, look);
        }
    }

    fn read_whole(&mut self) -> Judgement {
        self.wants_reading = true;
        Judgement::Changing
    }

    fn uncover(&mut self, hidden: &[Slot], look: &Look) -> Judgement {
        if look.time() > *self.attempt.hidden_since.get_or_insert(look.time()) + LONGEST_UNCOVERING {
            return self.read_whole();
        }
        let places = &self.tracker.layout.places;
        Judgement::Hidden(hidden.iter().flat_map(|&(tube, level)| places[tube].cell_corners(level)).collect())
    }

    /// Follows slow changes of light, and notes how a selected tube shows.
    fn follow_looks(&mut self, ways: &Ways, look: &Look, sight: &Sight) {
        // A slot that only an unlikely selection accounts for may have been changed by someone else.
        let fits = self.tracker.expectation(&ways.timing).misfits(self.tracker.board(), &sight.samples).is_empty();
        let cases = self.tracker.possibilities.cases();
        match cases.into_iter().find(|&(_, chance)| chance > 0.7).map(|((_, selected), _)| selected) {
            Some(None) if fits => self.tracker.learn_looks(look, None),
            Some(Some(tube))
                if look.time() > self.tracker.evidence.tapped_at + ANSWER_TIME && self.attempt.sign.is_none() =>
            {
                self.attempt.sign = self.tracker.at_rest.sign(tube, look.view()).map(|sign| (tube, sign));
                // Only a sign that is there counts. One that is missing is left to the pour, which costs no more.
                let likelihood = self.attempt.sign.map_or(1.0, |(_, sign)| ways.selection.likelihood_of_answer(sign));
                self.tracker.possibilities.weigh(|selected| if selected == Some(tube) { likelihood } else { 1.0 });
            }
            _ => {}
        }
    }

    fn judge_result(
        &mut self,
        ways: &mut Ways,
        (look, sight): (&Look, &Sight),
        (candidate, at_rest, is_proved): (usize, Duration, bool),
        report: &mut Report,
    ) -> Judgement {
        let Some(board) = self.tracker.with_uncovered(candidate, &sight.samples) else {
            let is_overdue = look.time() > *self.attempt.doubt_since.get_or_insert(look.time()) + LONGEST_DOUBT;
            return if is_overdue { self.read_whole() } else { Judgement::Changing };
        };
        let (is_won, may_be_won) = (board.is_sorted(), !ways.must_uncover && self.tracker.is_sorted(&board));
        // What the gantry has hidden all this while may have been changed by someone else.
        self.unseen.retain(|&(tube, level)| {
            board.tubes[tube].cells.is_empty() && !self.tracker.appearance.is_blind(tube, level)
        });
        if is_won && (!is_proved || self.tracker.unmade_last_pour(look, &sight.samples).is_some()) {
            return self.read_whole();
        } else if is_won && !self.unseen.is_empty() {
            return self.uncover(&self.unseen.clone(), look);
        }
        let tapped_at = self.tracker.evidence.tapped_at;
        ways.timing.learn_pour(at_rest.saturating_sub(tapped_at), self.tracker.evidence.was_waited_out);
        let source = self.tracker.possibilities.candidates[candidate].pours.first().map(|pour| pour.from);
        if self.attempt.idle_taps == 2 {
            self.attempt.delay.into_iter().for_each(|delay| ways.timing.learn_taken_tap(delay));
            self.attempt
                .sign
                .iter()
                .filter(|sign| Some(sign.0) == source)
                .for_each(|sign| ways.selection.learn(sign.1));
        }
        report.keep_frame(
            json!({"event": "verdict", "board": self.tracker.memory.puzzle(&board, None), "tip": look.tip()}),
        );
        self.count(ways, candidate, board, report);
        self.tracker.learn_looks(look, None);
        (self.at_rest_since, self.listens_at) = (Some(at_rest), ways.timing.listens_at(tapped_at, at_rest));
        if is_won {
            Judgement::Ended(Ending::won())
        } else if may_be_won {
            self.sorted_under_masks = Some(look.time());
            self.read_whole()
        } else {
            Judgement::AsExpected
        }
    }

    fn judge_failure(&mut self, ways: &mut Ways, look: &Look, report: &mut Report) -> Judgement {
        let Some(&pour) = self.planner.pours.front() else { return self.read_whole() };
        let hidden: Vec<Slot> = slots(self.tracker.board())
            .filter(|&(tube, level)| {
                [pour.from, pour.to].contains(&tube) && !look.shows(self.tracker.layout.places[tube].slots[level])
            })
            .collect();
        if ways.selection.is_shown() && !hidden.is_empty() {
            return self.uncover(&hidden, look);
        }
        self.note_failure(ways, report);
        self.heed_signs(ways, look);
        let reason = format!("the pour did not happen from tube {} into tube {}", pour.from + 1, pour.to + 1);
        if self.attempt.failures > 2 {
            self.wants_reader = true;
            return Judgement::Unexpected(reason);
        }
        report.keep_frame(json!({"event": "surprise", "reason": reason}));
        report.recovering(reason);
        Judgement::Changing
    }
}
