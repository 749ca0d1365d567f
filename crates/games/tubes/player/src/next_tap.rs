//! Which tube to tap in order to make a pour, when it is not certain what is selected.

use puzzle::{Board, Pour};

use crate::habits::Answer;
use crate::possibilities::{Possibilities, State};

/// A selection this likely is acted on without a search.
const LIKELY: f64 = 0.7;
/// Taps looked ahead: enough to put a wrong tube back and then pour.
const DEPTH: u32 = 3;
/// What is left of a result's worth for each tap that it waits.
const DISCOUNT: f64 = 0.9;
/// What another pour costs, where the wanted one is worth 1: it may lead to a dead end.
const WRONG_POUR: f64 = 2.0;
/// What it costs to pour nothing into nothing, which careless games hang on.
const EMPTY_INTO_EMPTY: f64 = 1.0;
/// States less likely than this are left out of the search.
const NEGLIGIBLE: f64 = 2e-5;

/// The tap that begins the likeliest harmless way to `pour`.
pub(crate) fn next_tap(possibilities: &Possibilities, pour: Pour) -> usize {
    let chance = |selected: Option<usize>| possibilities.chance_that(|it| it.candidate == 0 && it.selected == selected);
    if chance(Some(pour.from)) - possibilities.chance_that(|it| it.is_jammed) >= LIKELY {
        return pour.to;
    } else if chance(None) >= LIKELY {
        return pour.from;
    }
    let board = possibilities.board();
    let mut tubes = vec![pour.from, pour.to];
    tubes.extend((0..board.tubes.len()).filter(|&tube| chance(Some(tube)) > 0.05));
    // A full tube takes no pour, so a tap on it can only change the selection.
    let is_idle = |tube: &usize| board.tubes[*tube].room() == 0 && !crate::boards::is_finished(board, *tube);
    tubes.extend((0..board.tubes.len()).filter(is_idle).find(|tube| ![pour.from, pour.to].contains(tube)));
    tubes.sort_unstable();
    tubes.dedup();
    let states: Vec<_> =
        possibilities.states().filter(|(it, chance)| it.candidate == 0 && *chance > NEGLIGIBLE).collect();
    let (worth, tube) = Search { board, pour, tubes }.best(&states, DEPTH);
    tracing::debug!(cases = ?possibilities.cases().into_iter().filter(|it| it.1 > 0.02).collect::<Vec<_>>(), worth, tube, "unsure of the selection");
    tube
}

struct Search<'a> {
    board: &'a Board,
    pour: Pour,
    tubes: Vec<usize>,
}

impl Search<'_> {
    /// The worth of the best taps that end on the target, and the first of them. Any pour is seen, and ends the line.
    fn best(&self, states: &[(State, f64)], depth: u32) -> (f64, usize) {
        let worth = |tube: usize| {
            let (mut gained, mut left) = (0.0, Vec::with_capacity(states.len()));
            for &(state, chance) in states {
                let is_empty = |tube: usize| self.board.tubes[tube].cells.is_empty();
                if state.selected.is_some_and(|from| from != tube && is_empty(from)) && is_empty(tube) {
                    gained -= chance * EMPTY_INTO_EMPTY;
                }
                match state.answer(self.board, tube) {
                    Answer::Pours(pour, _) => gained += chance * if pour == self.pour { 1.0 } else { -WRONG_POUR },
                    Answer::Selects(selected) => left.push((state.selecting(selected), chance)),
                    Answer::Refuses => left.push((state.refused(self.board, tube), chance)),
                }
            }
            let later = if depth > 1 { self.best(&left, depth - 1).0 } else { f64::NEG_INFINITY };
            gained + DISCOUNT * if tube == self.pour.to && gained > 0.0 { later.max(0.0) } else { later }
        };
        let ranked = self.tubes.iter().map(|&tube| (worth(tube), tube));
        ranked.fold((f64::NEG_INFINITY, self.pour.from), |best, next| if next.0 > best.0 { next } else { best })
    }
}

#[cfg(test)]
mod tests {
    use puzzle::Rule;

    use super::*;
    use crate::habits::Habit;
    use crate::possibilities::tests::{at_rest, tap};

    #[test]
    fn any_game_that_shows_no_selection_is_brought_back_into_step_without_a_wrong_pour() {
        let pour = Pour { from: 0, to: 1 };
        // The source is full, so nothing can be poured back into it.
        let tubes: [&[u8]; 4] = [&[1, 1, 2, 0], &[2, 0], &[0, 0, 1, 2], &[]];
        for (habit, lost_tap) in Habit::all().flat_map(|habit| [0, 1].map(|tap| (habit, tap))) {
            let (mut possibilities, mut habits) = at_rest(Rule::Water, &tubes);
            let (board, mut selected) = (possibilities.board().clone(), None);
            let made = (0..12).find_map(|number| {
                let tube = next_tap(&possibilities, pour);
                tap(&mut possibilities, &[tube]);
                possibilities.settle(0, board.clone(), &mut habits);
                match habit.answer(&board, selected, tube) {
                    _ if number == lost_tap => {}
                    Answer::Pours(made, _) => return Some(made),
                    Answer::Selects(now) => selected = now,
                    Answer::Refuses => selected = habit.after_refusal(&board, selected, tube),
                }
                None
            });
            assert_eq!(made, Some(pour), "{habit:?}, tap {lost_tap} lost");
        }
    }

    #[test]
    fn where_either_tube_may_be_selected_the_target_is_tapped_since_the_source_could_be_poured_into() {
        let (_, habits) = at_rest(Rule::Water, &[]);
        let board = Board::new(Rule::Water, 4, [&[1, 0][..], &[2, 0], &[]]);
        let possibilities = Possibilities::new(board, &habits, &[(Some(0), 0.5), (Some(1), 0.5)]);
        assert_eq!(next_tap(&possibilities, Pour { from: 0, to: 1 }), 1);
    }
}
