//! Every state that the game may be in after the taps made, each with its chance.

use std::collections::BTreeMap;

use puzzle::{Board, Pour};

use crate::boards::{after_pour, is_finished};
use crate::habits::{Answer, Habit, Habits};

/// The chance that the screen does not feel a tap.
const LOST: f64 = 0.02;
/// The chance that a stylus bounces, and the game feels two taps.
const DOUBLED: f64 = 0.008;
/// The chance that a pour moves a number of cells that no known habit would.
const ODD_AMOUNT: f64 = 0.0005;
/// The chance that a game refuses a pour which seems allowed: a colour was misread, or it has a rule of its own.
const ODD_REFUSAL: f64 = 0.002;
/// The chance that a game ignores a tap on a finished tube.
const LOCKED: f64 = 0.3;
/// The chance that the source is still selected after a pour.
const STAYS_SELECTED: f64 = 0.01;
/// A possibility less likely than this is dropped.
const NEGLIGIBLE: f64 = 1e-9;
/// Pours that may lie between two boards that were seen.
const MOST_UNSEEN_POURS: usize = 2;

/// A board that the taps may have made, and the pours that lead to it from the last one seen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub board: Board,
    pub pours: Vec<Pour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct State {
    /// Its place among the candidates. The first is the board last seen.
    pub candidate: usize,
    pub selected: Option<usize>,
    /// Whether the selected tube has been refused a pour that seemed allowed. It is then refused every other too.
    pub is_jammed: bool,
    pub habit: Habit,
}

impl State {
    pub fn answer(self, board: &Board, tapped: usize) -> Answer {
        match self.habit.answer(board, self.selected, tapped) {
            Answer::Pours(..) if self.is_jammed => Answer::Refuses,
            answer => answer,
        }
    }

    pub fn selecting(self, selected: Option<usize>) -> Self {
        Self { selected, is_jammed: self.is_jammed && selected == self.selected, ..self }
    }

    pub fn refused(self, board: &Board, tapped: usize) -> Self {
        self.selecting(self.habit.after_refusal(board, self.selected, tapped))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Possibilities {
    pub candidates: Vec<Candidate>,
    states: BTreeMap<State, f64>,
}

impl Possibilities {
    /// A board that has been seen, with the chance of each selection.
    pub fn new(board: Board, habits: &Habits, selections: &[(Option<usize>, f64)]) -> Self {
        let mut possibilities =
            Self { candidates: vec![Candidate { board, pours: Vec::new() }], states: BTreeMap::new() };
        for (habit, &(selected, chance)) in Habit::all().flat_map(|habit| selections.iter().map(move |it| (habit, it)))
        {
            possibilities.add(State { candidate: 0, selected, is_jammed: false, habit }, chance * habits.chance(habit));
        }
        possibilities.normalise();
        possibilities
    }

    /// The board last seen.
    pub fn board(&self) -> &Board {
        &self.candidates[0].board
    }

    pub fn states(&self) -> impl Iterator<Item = (State, f64)> + '_ {
        self.states.iter().map(|(&state, &chance)| (state, chance))
    }

    pub fn chance_that(&self, holds: impl Fn(State) -> bool) -> f64 {
        self.states().filter(|&(state, _)| holds(state)).map(|(_, chance)| chance).sum()
    }

    /// The chance of each board with each selection.
    pub fn cases(&self) -> BTreeMap<(usize, Option<usize>), f64> {
        let mut cases = BTreeMap::new();
        self.states()
            .for_each(|(state, chance)| *cases.entry((state.candidate, state.selected)).or_default() += chance);
        cases
    }

    /// The candidates with their chances, likeliest first.
    pub fn ranked(&self) -> Vec<(usize, f64)> {
        let mut ranked: Vec<(usize, f64)> = (0..self.candidates.len()).map(|index| (index, 0.0)).collect();
        self.states().for_each(|(state, chance)| ranked[state.candidate].1 += chance);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// Follows a tap. `known` is the board with its remembered cells. With the chance `deaf` the game was not listening
    /// yet, which it cannot be if it has just selected a tube.
    pub fn tap(&mut self, tube: usize, deaf: f64, known: &Board) {
        let mut heard = std::mem::take(&mut self.states);
        for (&state, weight) in &mut heard {
            let locked = if is_finished(&self.candidates[state.candidate].board, tube) { LOCKED } else { 0.0 };
            let lost = LOST + locked + if state.selected.is_none() { deaf } else { 0.0 };
            self.add(state, *weight * lost);
            *weight *= 1.0 - lost;
        }
        let once = self.after_tap(&heard, tube, known);
        let twice = self.after_tap(&once, tube, known);
        for (states, chance) in [(once, 1.0 - DOUBLED), (twice, DOUBLED)] {
            states.into_iter().for_each(|(state, weight)| self.add(state, weight * chance));
        }
        self.normalise();
    }

    fn after_tap(&mut self, states: &BTreeMap<State, f64>, tube: usize, known: &Board) -> BTreeMap<State, f64> {
        let mut after = BTreeMap::new();
        let mut made = BTreeMap::new();
        for (&state, &weight) in states {
            let Candidate { board, pours } = &self.candidates[state.candidate];
            let refused = State { is_jammed: true, ..state }.refused(board, tube);
            let (pour, showing) = match state.answer(board, tube) {
                Answer::Selects(selected) => {
                    *after.entry(state.selecting(selected)).or_default() += weight;
                    continue;
                }
                Answer::Refuses => {
                    *after.entry(state.refused(board, tube)).or_default() += weight;
                    continue;
                }
                Answer::Pours(..) if pours.len() >= MOST_UNSEEN_POURS => continue,
                Answer::Pours(pour, showing) => (pour, showing),
            };
            let known = if state.candidate == 0 { known } else { board };
            let odd = (1..=board.tubes[pour.from].top_run().min(board.tubes[pour.to].room())).map(|n| (n, ODD_AMOUNT));
            let odd = odd.chain([(0, ODD_REFUSAL)]);
            for (amount, chance) in state.habit.amounts([board, known], pour, showing).into_iter().chain(odd) {
                if amount == 0 {
                    *after.entry(refused).or_default() += weight * chance;
                    continue;
                }
                let key = (state.candidate, pour.from, amount);
                let candidate = *made.entry(key).or_insert_with(|| self.candidate_after(state.candidate, pour, amount));
                for (selected, share) in [(None, 1.0 - STAYS_SELECTED), (Some(pour.from), STAYS_SELECTED)] {
                    *after.entry(State { candidate, selected, ..state }).or_default() += weight * chance * share;
                }
            }
        }
        after
    }

    fn candidate_after(&mut self, from: usize, pour: Pour, amount: usize) -> usize {
        let Candidate { board, pours } = &self.candidates[from];
        let new = Candidate { board: after_pour(board, pour, amount), pours: [pours, &[pour][..]].concat() };
        self.candidates.iter().position(|known| known.board == new.board).unwrap_or_else(|| {
            self.candidates.push(new);
            self.candidates.len() - 1
        })
    }

    /// Takes a candidate for the truth, showing as `board`, and learns what that says of the game's habits.
    pub fn settle(&mut self, candidate: usize, board: Board, habits: &mut Habits) {
        let kept = std::mem::take(&mut self.states).into_iter().filter(|(state, _)| state.candidate == candidate);
        let kept: Vec<(State, f64)> = kept.map(|(state, chance)| (State { candidate: 0, ..state }, chance)).collect();
        let total: f64 = kept.iter().map(|(_, chance)| chance).sum();
        habits.learn(kept.iter().map(|&(state, chance)| (state.habit, chance)));
        *self = Self::new(board, habits, &[(None, 1.0)]);
        if total > 0.0 {
            // A little of the fresh start stays, which keeps every habit alive.
            const FRESH: f64 = 0.002;
            self.states.values_mut().for_each(|chance| *chance *= FRESH);
            kept.into_iter().for_each(|(state, chance)| self.add(state, (1.0 - FRESH) * chance / total));
        }
    }

    /// Weighs each selection by how well it accounts for what was seen.
    pub fn weigh(&mut self, likelihood: impl Fn(Option<usize>) -> f64) {
        self.states.iter_mut().for_each(|(state, chance)| *chance *= likelihood(state.selected));
        self.normalise();
    }

    /// Allows, with that chance in all, that the selection is any of these whatever the taps were.
    pub fn allow(&mut self, selections: &[Option<usize>], chance: f64) {
        for (state, weight) in std::mem::take(&mut self.states) {
            self.add(state, weight * (1.0 - chance));
            let each = weight * chance / selections.len() as f64;
            selections.iter().for_each(|&selected| self.add(state.selecting(selected), each));
        }
        self.normalise();
    }

    /// Allows, with that chance, that what has been learnt of the game's refusals is wrong.
    pub fn doubt_refusal(&mut self, chance: f64) {
        for (state, weight) in std::mem::take(&mut self.states) {
            let habits = state.habit.with_any_refusal();
            self.add(state, weight * (1.0 - chance));
            habits
                .into_iter()
                .for_each(|habit| self.add(State { habit, ..state }, weight * chance / habits.len() as f64));
        }
    }

    fn add(&mut self, state: State, chance: f64) {
        *self.states.entry(state).or_default() += chance;
    }

    fn normalise(&mut self) {
        let total: f64 = self.states.values().sum();
        self.states.retain(|_, chance| {
            *chance /= total;
            *chance > NEGLIGIBLE
        });
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use puzzle::Rule;

    use super::*;
    use crate::habits::Amount;

    pub(crate) fn at_rest(rule: Rule, tubes: &[&[u8]]) -> (Possibilities, Habits) {
        let mut habits = Habits::default();
        habits.begin(rule, false);
        (Possibilities::new(Board::new(rule, 4, tubes), &habits, &[(None, 1.0)]), habits)
    }

    pub(crate) fn tap(possibilities: &mut Possibilities, tubes: &[usize]) {
        let known = possibilities.board().clone();
        tubes.iter().for_each(|&tube| possibilities.tap(tube, 0.0, &known));
    }

    #[test]
    fn a_pour_that_did_not_come_leaves_either_tube_selected() {
        let (mut possibilities, mut habits) = at_rest(Rule::Water, &[&[1, 0], &[0], &[1]]);
        tap(&mut possibilities, &[0, 1]);
        assert_eq!(possibilities.candidates[possibilities.ranked()[0].0].pours, [Pour { from: 0, to: 1 }]);
        possibilities.settle(0, possibilities.board().clone(), &mut habits);
        let selected = |tube| possibilities.chance_that(|state| state.selected == Some(tube));
        assert!(selected(0) > 0.3 && selected(1) > 0.3, "{:?}", possibilities.cases());
    }

    #[test]
    fn balls_seen_to_move_as_a_run_change_the_rule() {
        let (mut possibilities, mut habits) = at_rest(Rule::Ball, &[&[1, 0, 0], &[], &[1]]);
        tap(&mut possibilities, &[0, 1]);
        let run = possibilities.candidates.iter().position(|it| it.board.tubes[1].cells.len() == 2).unwrap();
        assert_eq!(habits.rule(), Rule::Ball);
        possibilities.settle(run, possibilities.candidates[run].board.clone(), &mut habits);
        assert_eq!(habits.rule(), Rule::Water);
    }

    #[test]
    fn a_refused_part_of_a_run_suggests_that_only_whole_runs_pour() {
        let (mut possibilities, mut habits) = at_rest(Rule::Water, &[&[0, 0], &[1, 1, 0], &[1]]);
        tap(&mut possibilities, &[0, 1]);
        possibilities.settle(0, possibilities.board().clone(), &mut habits);
        assert_eq!(habits.amount(), Amount::WholeRun);
    }
}
