//! Choosing the pours, and what to do when there are none.

use std::collections::VecDeque;

use engine::{Ending, Outcome, RESTART, Step};
use puzzle::{Board, Cell, Limit, Limits, Pour, Travel, Tube, Verdict};

use crate::boards::{after_pour, is_finished, is_freshly_dealt};
use crate::habits::{Amount, Habits};
use crate::memory::Memory;
use crate::restricted_search;

/// Positions searched for one plan, at first and at most: enough for real levels, and the same plan on every machine.
const EFFORT: [u64; 2] = [100_000, 1_500_000];
/// Restarts in one level.
const MOST_RESTARTS: u32 = 25;
/// Restarts in a row that uncover nothing new. Bystanders can cause a few.
const MOST_RESTARTS_WITHOUT_NEWS: u32 = 4;
/// With less than this chance that only whole runs pour, a part of one is tried again sooner than giving up.
const SURE_OF_WHOLE_RUNS: f64 = 0.97;

#[derive(Debug, PartialEq)]
pub(crate) enum Planned {
    Pours,
    DeadEnd { one_more_tube_helps: bool },
    Failed(String),
}

#[derive(Debug, Default)]
pub(crate) struct Planner {
    /// The pours not yet seen made.
    pub pours: VecDeque<Pour>,
    /// Whether they sort the board, rather than only uncover a cell.
    pub is_complete: bool,
    /// Pours that the game has refused again and again, each with its two tubes as they were.
    refused: Vec<(Pour, [Tube; 2])>,
    restarts: u32,
    restarts_without_news: u32,
    known_at_restart: usize,
    /// Whether the board has changed in this attempt by anything but the robot's pours.
    pub was_disturbed: bool,
    has_doubted_memory: bool,
    has_doubted_refusals: bool,
}

impl Planner {
    pub fn ban(&mut self, board: &Board, pour: Pour) {
        self.refused.push((pour, [pour.from, pour.to].map(|tube| board.tubes[tube].clone())));
        self.pours.clear();
    }

    /// Plans from `shown`, which is `known` with the remembered cells masked again.
    pub fn plan(&mut self, [shown, known]: [&Board; 2], habits: &Habits, travel: &Travel) -> Planned {
        let masked_in =
            |tube: &Tube| tube.cells.iter().rposition(|cell| *cell == Cell::Hidden).map_or(0, |top| top + 1);
        let masked: Vec<usize> = shown.tubes.iter().map(masked_in).collect();
        let (known, along) = (Board { rule: habits.rule(), ..known.clone() }, habits.hidden_pour_along());
        if let Some(pours) = known.is_sorted().then(|| unmasking(shown, habits)).flatten() {
            (self.pours, self.is_complete) = (pours.into(), false);
            return Planned::Pours;
        }
        let stops = if along { vec![0; masked.len()] } else { masked.clone() };
        let search = |effort: u64| {
            // Only the effort may end it, or a replay could plan otherwise.
            let limits =
                Limits { effort: Some(effort), time: std::time::Duration::from_secs(600), ..Limits::default() };
            puzzle::solve_masked(&known, &masked, along, Some(travel), &limits)
        };
        let verdict = match search(EFFORT[0]) {
            Ok(Verdict::GaveUp { limit: Limit::Effort, .. }) => search(EFFORT[1]),
            verdict => verdict,
        };
        let (pours, is_complete) = match verdict {
            Ok(Verdict::Solved { pours, .. }) if !pours.is_empty() => (pours, true),
            Ok(Verdict::Hidden { pours }) if !pours.is_empty() => (pours, false),
            Ok(Verdict::Unsolvable { one_more_tube_helps }) => {
                let way_out =
                    habits.mixes_colours().then(|| restricted_search::search(&known, &stops, true, |_, _, _| false));
                match way_out.flatten() {
                    Some(pours) if !pours.is_empty() => (pours, !known.has_hidden()),
                    _ => return Planned::DeadEnd { one_more_tube_helps: one_more_tube_helps == Some(true) },
                }
            }
            Ok(Verdict::GaveUp { limit: Limit::Knowledge, .. }) => {
                return Planned::DeadEnd { one_more_tube_helps: false };
            }
            Ok(Verdict::GaveUp { .. }) => return Planned::Failed("the search found no plan within its limits".into()),
            Ok(_) => return Planned::Failed("there is no pour left to make".into()),
            Err(error) => return Planned::Failed(format!("the board as read is impossible: {error}")),
        };
        let is_refused = |board: &Board, pour: Pour, run: usize| {
            let tubes = [pour.from, pour.to].map(|tube| board.tubes[tube].cells.len());
            // Many games lock a finished tube, and a plan seldom needs one.
            is_finished(board, pour.from) && board.tubes.iter().all(|it| it.capacity == board.tubes[0].capacity)
                || (habits.amount() == Amount::WholeRun && run > board.tubes[pour.to].room())
                || self
                    .refused
                    .iter()
                    .any(|(banned, then)| *banned == pour && then.each_ref().map(|it| it.cells.len()) == tubes)
        };
        let mut board = known.clone();
        let is_allowed = pours.iter().all(|&pour| {
            let is_allowed = !is_refused(&board, pour, board.tubes[pour.from].top_run());
            board = after_pour(&board, pour, board.amount(pour));
            is_allowed
        });
        let (pours, is_complete) =
            match (!is_allowed).then(|| restricted_search::search(&known, &stops, false, is_refused)) {
                None => (pours, is_complete),
                Some(Some(other)) if !other.is_empty() => (other, !known.has_hidden()),
                _ if self.refused.is_empty()
                    && habits.chance_that(|it| it.amount() == Amount::WholeRun) < SURE_OF_WHOLE_RUNS =>
                {
                    (pours, is_complete)
                }
                // Games deal levels that can be won, so it is likelier that the taps were out of step.
                _ if !self.refused.is_empty() && !std::mem::replace(&mut self.has_doubted_refusals, true) => {
                    self.refused.clear();
                    (pours, is_complete)
                }
                _ => return Planned::DeadEnd { one_more_tube_helps: false },
            };
        (self.pours, self.is_complete) = (pours.into(), is_complete);
        Planned::Pours
    }

    /// What to do at a dead end that a reading has borne out. With `None`, the memory has changed: plan again.
    pub fn leave_dead_end(
        &mut self,
        (board, is_untouched): (&Board, bool),
        memory: &mut Memory,
        one_more_tube_helps: bool,
        can_restart: bool,
    ) -> Option<Step> {
        let unsolvable = |reason: &str| Ending::new(Outcome::Unsolvable, reason);
        let is_at_start = is_freshly_dealt(board) && (is_untouched || self.restarts > 0);
        // Games deal levels that can be won, so it is likelier that a colour was mistaken as it was uncovered.
        if is_at_start && memory.cells_uncovered() > 0 && !std::mem::replace(&mut self.has_doubted_memory, true) {
            memory.forget_uncovered();
            return None;
        }
        Some(if is_at_start && one_more_tube_helps {
            Step::Wait(unsolvable("this level needs one more empty tube: add one, or start another level"))
        } else if is_at_start && (!can_restart || self.restarts > 0) {
            Step::End(unsolvable("this level cannot be sorted"))
        } else if !can_restart {
            Step::End(unsolvable("this is a dead end, and no restart button has been pointed out"))
        } else if self.restarts >= MOST_RESTARTS || self.restarts_without_news >= MOST_RESTARTS_WITHOUT_NEWS {
            Step::End(unsolvable(&format!("this is a dead end again, after {} restarts", self.restarts)))
        } else {
            Step::Press(RESTART.into())
        })
    }

    /// Notes a restart. An attempt that nobody disturbed and that uncovered nothing would only be repeated, so what it
    /// rested on is forgotten.
    pub fn note_restart(&mut self, memory: &mut Memory) {
        let has_news = memory.cells_uncovered() > self.known_at_restart;
        self.restarts_without_news = if has_news { 0 } else { self.restarts_without_news + 1 };
        if !has_news && !self.was_disturbed && self.restarts > 0 {
            tracing::debug!(cells = memory.cells_uncovered(), "the attempt taught nothing, so the memory is dropped");
            memory.forget_uncovered();
        }
        (self.restarts, self.known_at_restart, self.was_disturbed) =
            (self.restarts + 1, memory.cells_uncovered(), false);
        self.pours.clear();
    }
}

/// The pours that uncover a cell of a board which is sorted already, for a game that wants to see them all.
fn unmasking(shown: &Board, habits: &Habits) -> Option<Vec<Pour>> {
    let from = shown.tubes.iter().position(|tube| tube.cells.contains(&Cell::Hidden))?;
    let to = shown.tubes.iter().position(|tube| tube.cells.is_empty())?;
    let count = if habits.amount() == Amount::OneCell { shown.tubes[from].top_run() } else { 1 };
    Some(vec![Pour { from, to }; count])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sorted_board_with_a_masked_cell_is_poured_out_to_show_it() {
        let known = Board::new(puzzle::Rule::Water, 2, [&[0, 0][..], &[1, 1], &[]]);
        let (mut shown, mut planner, mut habits) = (known.clone(), Planner::default(), Habits::default());
        shown.tubes[1].cells[0] = Cell::Hidden;
        habits.begin(known.rule, false);
        assert_eq!(planner.plan([&shown, &known], &habits, &Travel::between_centers(&[[0.0; 2]; 3])), Planned::Pours);
        assert_eq!(planner.pours, [Pour { from: 1, to: 2 }]);
    }

    #[test]
    fn refusals_that_leave_no_way_on_are_doubted_once() {
        let board = Board::new(puzzle::Rule::Water, 2, [&[0, 0][..], &[1], &[1]]);
        let (mut planner, mut habits) = (Planner::default(), Habits::default());
        habits.begin(board.rule, false);
        for expected in [Planned::Pours, Planned::DeadEnd { one_more_tube_helps: false }] {
            [(1, 2), (2, 1)].into_iter().for_each(|(from, to)| planner.ban(&board, Pour { from, to }));
            assert_eq!(planner.plan([&board, &board], &habits, &Travel::between_centers(&[[0.0; 2]; 3])), expected);
        }
    }

    #[test]
    fn a_memory_that_leads_to_the_same_dead_end_twice_is_dropped_unless_someone_meddled() {
        for (was_disturbed, kept) in [(false, 0), (true, 1)] {
            let (mut planner, mut memory) = (Planner::default(), Memory::default());
            memory.note(0, 0, 3);
            planner.note_restart(&mut memory);
            assert_eq!(memory.cells_uncovered(), 1);
            planner.was_disturbed = was_disturbed;
            planner.note_restart(&mut memory);
            assert_eq!(memory.cells_uncovered(), kept);
        }
    }
}
