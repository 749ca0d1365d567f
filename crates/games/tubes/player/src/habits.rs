//! The ways in which games answer a tap, and how likely each is for the game in hand.

use puzzle::{Board, Cell, Pour, Rule};
use serde::{Deserialize, Serialize};

/// The chance from which a habit is planned for.
const LIKELY: f64 = 0.6;

/// What is selected after a pour that the rules refuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    Clears,
    KeepsSource,
    /// An empty source gives way to the target.
    KeepsFilledSource,
    SelectsTarget,
}

/// How much a pour moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    WhatFits,
    WholeRun,
    OneCell,
}

/// One combination of ways. Each is a number below [`Habit::COUNT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Habit(usize);

/// What a tap does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Answer {
    Selects(Option<usize>),
    /// So many cells that show, and perhaps hidden ones beneath them.
    Pours(Pour, usize),
    /// The pour is not allowed.
    Refuses,
}

impl Habit {
    const COUNT: usize = 96;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub fn refusal(self) -> Refusal {
        [Refusal::Clears, Refusal::KeepsSource, Refusal::KeepsFilledSource, Refusal::SelectsTarget][self.0 % 4]
    }

    /// The habits that differ from this one at most in their refusal.
    pub fn with_any_refusal(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|refusal| Self(self.0 - self.0 % 4 + refusal))
    }

    pub fn amount(self) -> Amount {
        [Amount::WhatFits, Amount::WholeRun, Amount::OneCell][self.0 / 4 % 3]
    }

    pub fn selects_empty(self) -> bool {
        self.0 / 12 % 2 == 1
    }

    /// Whether hidden cells of the same colour leave with the run above them.
    pub fn hidden_pour_along(self) -> bool {
        self.0 / 24 % 2 == 1
    }

    /// Whether a colour may be poured onto another.
    pub fn mixes_colours(self) -> bool {
        self.0 / 48 % 2 == 1
    }

    pub fn answer(self, board: &Board, selected: Option<usize>, tapped: usize) -> Answer {
        let Some(from) = selected.filter(|&from| from != tapped) else {
            return Answer::Selects(self.picks_up(board, tapped).filter(|_| selected.is_none()));
        };
        let (source, target) = (&board.tubes[from], &board.tubes[tapped]);
        let matches = self.mixes_colours() || target.cells.last().is_none_or(|top| Some(top) == source.cells.last());
        let (run, room) = (if matches { source.top_run() } else { 0 }, target.room());
        let amount = match self.amount() {
            Amount::WhatFits => run.min(room),
            Amount::WholeRun => run * usize::from(run <= room),
            Amount::OneCell => run.min(room).min(1),
        };
        if amount > 0 { Answer::Pours(Pour { from, to: tapped }, amount) } else { Answer::Refuses }
    }

    fn picks_up(self, board: &Board, tube: usize) -> Option<usize> {
        Some(tube).filter(|_| self.selects_empty() || !board.tubes[tube].cells.is_empty())
    }

    /// What is selected once a pour has been refused.
    pub fn after_refusal(self, board: &Board, selected: Option<usize>, tapped: usize) -> Option<usize> {
        let holds_something = selected.is_some_and(|from| !board.tubes[from].cells.is_empty());
        match self.refusal() {
            Refusal::Clears => None,
            Refusal::KeepsSource => selected,
            Refusal::KeepsFilledSource if holds_something => selected,
            Refusal::KeepsFilledSource | Refusal::SelectsTarget => self.picks_up(board, tapped),
        }
    }

    /// The chance of each number of cells that goes with `showing`: none, if a run that must go whole turns out too long.
    /// `known` has the remembered cells filled in.
    pub fn amounts(self, [shown, known]: [&Board; 2], pour: Pour, showing: usize) -> Vec<(usize, f64)> {
        /// The chance that an unknown cell has the colour of the one above it: about one colour in seven.
        const SAME_BENEATH: f64 = 0.15;
        let cells = &shown.tubes[pour.from].cells;
        let room = shown.tubes[pour.to].room();
        let most = cells.len().min(room + usize::from(self.amount() == Amount::WholeRun));
        let (mut amounts, mut reached) = (Vec::new(), 1.0);
        for amount in showing..=most {
            let beneath = (amount < most && self.hidden_pour_along() && self.amount() != Amount::OneCell)
                .then(|| cells.len() - amount - 1)
                .filter(|&level| cells[level] == Cell::Hidden);
            let goes = beneath.map_or(0.0, |level| match known.tubes[pour.from].cells.get(level) {
                Some(Cell::Hidden) | None => SAME_BENEATH,
                cell => f64::from(cell == cells.last()),
            });
            amounts.push((if amount > room { 0 } else { amount }, reached * (1.0 - goes)));
            reached *= goes;
        }
        amounts.retain(|&(_, chance)| chance > 0.0);
        amounts
    }

    /// How common it is among games that look as if they had `rule`. The shares are rough counts of games met.
    fn prior(self, rule: Rule, rule_is_given: bool) -> f64 {
        let share = |holds: bool, share: f64| if holds { share } else { 1.0 - share };
        let amount = match (rule, self.amount()) {
            (Rule::Water, Amount::WhatFits) => 0.88,
            (Rule::Water, Amount::WholeRun) => 0.08,
            (Rule::Ball, Amount::OneCell) => 0.6,
            _ if rule_is_given => 0.001,
            (Rule::Ball, Amount::WhatFits) => 0.36,
            _ => 0.04,
        };
        let refusal = if matches!(self.refusal(), Refusal::Clears | Refusal::SelectsTarget) { 0.43 } else { 0.07 };
        amount
            * refusal
            * share(self.selects_empty(), 0.3)
            * share(self.hidden_pour_along(), 0.3)
            * share(self.mixes_colours(), 0.07)
    }
}

/// The chance of each habit. It is kept from level to level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Habits {
    prior: Vec<f64>,
    learnt: Vec<f64>,
}

impl Habits {
    /// Starts from what is usual, unless something is known already.
    pub fn begin(&mut self, rule: Rule, rule_is_given: bool) {
        if self.prior.len() != Habit::COUNT || self.learnt.len() != Habit::COUNT {
            self.prior = Habit::all().map(|habit| habit.prior(rule, rule_is_given)).collect();
            self.learnt = self.prior.clone();
        }
    }

    /// No habit is ever ruled out, since the evidence may have been misjudged.
    pub fn chance(&self, habit: Habit) -> f64 {
        const DOUBT: f64 = 0.002;
        (1.0 - DOUBT) * self.learnt[habit.0] + DOUBT * self.prior[habit.0]
    }

    pub fn chance_that(&self, holds: impl Fn(Habit) -> bool) -> f64 {
        Habit::all().filter(|&habit| holds(habit)).map(|habit| self.chance(habit)).sum()
    }

    pub fn learn(&mut self, weights: impl Iterator<Item = (Habit, f64)>) {
        let mut sums = vec![0.0; Habit::COUNT];
        weights.for_each(|(habit, weight)| sums[habit.0] += weight);
        let total: f64 = sums.iter().sum();
        if total > 0.0 {
            self.learnt = sums.into_iter().map(|sum| sum / total).collect();
        }
    }

    pub fn amount(&self) -> Amount {
        let chance = |amount: &Amount| self.chance_that(|habit| habit.amount() == *amount);
        let all = [Amount::WhatFits, Amount::WholeRun, Amount::OneCell];
        all.into_iter().max_by(|a, b| chance(a).total_cmp(&chance(b))).unwrap_or(Amount::WhatFits)
    }

    pub fn rule(&self) -> Rule {
        if self.amount() == Amount::OneCell { Rule::Ball } else { Rule::Water }
    }

    pub fn hidden_pour_along(&self) -> bool {
        self.chance_that(Habit::hidden_pour_along) > LIKELY
    }

    pub fn mixes_colours(&self) -> bool {
        self.chance_that(Habit::mixes_colours) > LIKELY
    }
}
