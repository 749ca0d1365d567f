//! A tube game: what taps do to it, and when.

pub mod layout;
mod picture;
pub mod rules;
mod setup;

use std::time::Duration;

use layout::Layout;
pub use setup::{GameError, GameSetup, Hidden, Level, Refusal, Rule, Selection, Skin, Tube, WinLook};

use crate::Hit;
use crate::screen::Spot;

/// A pour that has been made, kept for its animation.
#[derive(Clone, Copy, Debug)]
struct Pour {
    from: usize,
    to: usize,
    count: usize,
    began: Duration,
    /// How many cells of the source were masked beforehand.
    masked: usize,
}

/// A cell that shows the wrong colour.
#[derive(Clone, Copy, Debug)]
struct Smudge {
    tube: usize,
    level: usize,
    colour: u8,
    until: Duration,
}

#[derive(Clone, Debug)]
pub struct Game {
    setup: GameSetup,
    dealt: Vec<Tube>,
    /// For each tube, how many cells from the bottom show "?".
    masked: Vec<usize>,
    last_pour: Option<Pour>,
    smudge: Option<Smudge>,
    pub layout: Layout,
    pub tubes: Vec<Tube>,
    pub selected: Option<usize>,
    pub level: usize,
    pub won: bool,
    pub levels_won: usize,
    pub pours: usize,
    pub restarts: usize,
}

impl Game {
    pub fn new(setup: GameSetup) -> Result<Self, GameError> {
        setup.check()?;
        let mut game = Self {
            setup,
            dealt: Vec::new(),
            masked: Vec::new(),
            last_pour: None,
            smudge: None,
            layout: Layout { cell: 0.0, tubes: Vec::new() },
            tubes: Vec::new(),
            selected: None,
            level: 0,
            won: false,
            levels_won: 0,
            pours: 0,
            restarts: 0,
        };
        game.open_level(0);
        Ok(game)
    }

    fn open_level(&mut self, level: usize) {
        self.level = level;
        self.dealt = rules::deal(&self.setup.levels[level % self.setup.levels.len()]);
        self.layout = Layout::of(&self.dealt, self.setup.rule != Rule::Water);
        self.reset_board();
    }

    fn reset_board(&mut self) {
        self.tubes = self.dealt.clone();
        let buried = |tube: &Tube| if self.setup.hidden == Hidden::No { 0 } else { tube.cells.len().saturating_sub(1) };
        self.masked = self.tubes.iter().map(buried).collect();
        (self.selected, self.last_pour, self.smudge) = (None, None, None);
        self.won = rules::is_sorted(&self.tubes);
        self.levels_won += usize::from(self.won);
    }

    /// Whether `span` has passed since the last pour's animation ended.
    fn has_rested(&self, span: Duration, now: Duration) -> bool {
        self.last_pour.is_none_or(|pour| now >= pour.began.saturating_add(self.setup.pour_time).saturating_add(span))
    }

    fn shows_win(&self, now: Duration) -> bool {
        self.won && self.has_rested(self.setup.win_delay, now)
    }

    /// What lies under a point of the screen.
    pub fn hit(&self, spot: Spot, now: Duration) -> Hit {
        if self.shows_win(now) {
            if layout::NEXT.contains(spot) { Hit::Next } else { Hit::WinScreen }
        } else if layout::RESTART.contains(spot) {
            Hit::Restart
        } else if layout::MENU.contains(spot) {
            Hit::Menu
        } else if self.setup.banner && layout::BANNER.contains(spot) {
            Hit::Banner
        } else {
            self.layout.tube_at(spot).map_or(Hit::Background, Hit::Tube)
        }
    }

    pub fn tap(&mut self, hit: Hit, now: Duration) {
        match hit {
            Hit::Next if self.won => self.open_level(self.level + 1),
            _ if self.won || !self.has_rested(self.setup.deaf_time, now) => {}
            Hit::Restart => {
                self.restarts += 1;
                self.reset_board();
            }
            Hit::Tube(tube) if tube < self.tubes.len() => self.tap_tube(tube, now),
            _ => self.selected = None,
        }
    }

    fn tap_tube(&mut self, tube: usize, now: Duration) {
        let selects = match self.selected.take() {
            None => true,
            Some(from) => from != tube && !self.pour(from, tube, now) && self.setup.refusal == Refusal::SelectsTarget,
        };
        self.selected = (selects && !self.tubes[tube].cells.is_empty()).then_some(tube);
    }

    /// Makes a pour if the rules allow it.
    fn pour(&mut self, from: usize, to: usize, now: Duration) -> bool {
        let masked = self.masked[from];
        let most = match (self.setup.rule, self.setup.hidden) {
            (Rule::Ball, _) => 1,
            (_, Hidden::StopRuns) => self.tubes[from].cells.len() - masked,
            _ => usize::MAX,
        };
        let count = rules::pourable(&self.tubes, from, to).min(most);
        if count == 0 {
            return false;
        }
        rules::shift(&mut self.tubes, from, to, count);
        self.masked[from] = masked.min(self.tubes[from].cells.len().saturating_sub(1));
        self.last_pour = Some(Pour { from, to, count, began: now, masked });
        self.pours += 1;
        self.won = rules::is_sorted(&self.tubes);
        self.levels_won += usize::from(self.won);
        true
    }

    /// A bystander's pour. It waits, by returning false, while a tube is selected or pouring.
    pub fn meddle(&mut self, random: &mut fastrand::Rng, now: Duration) -> bool {
        let idle = !self.won && self.selected.is_none() && self.has_rested(self.setup.deaf_time, now);
        if !idle {
            return false;
        }
        let pours: Vec<_> = rules::legal_pours(&self.tubes).collect();
        random.choice(pours).is_some_and(|(from, to)| self.pour(from, to, now))
    }

    /// Makes one visible cell look like another of the level's colours.
    pub fn smudge(&mut self, random: &mut fastrand::Rng, until: Duration) {
        let visible = |tube: usize| (self.masked[tube]..self.tubes[tube].cells.len()).map(move |level| (tube, level));
        let cells: Vec<_> = (0..self.tubes.len()).flat_map(visible).collect();
        self.smudge = random.choice(cells).and_then(|(tube, level)| {
            let all = self.tubes.iter().flat_map(|tube| tube.cells.iter().copied());
            let others: Vec<u8> = all.filter(|&colour| colour != self.tubes[tube].cells[level]).collect();
            Some(Smudge { tube, level, colour: random.choice(others)?, until })
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LATER: Duration = Duration::from_secs(60);

    fn game(change: impl FnOnce(&mut GameSetup)) -> Game {
        let contents: [&[u8]; 4] = [&[0, 1, 1], &[1, 0, 0], &[], &[]];
        let tubes = contents.map(|cells| Tube { capacity: 3, cells: cells.to_vec() }).to_vec();
        let mut setup = GameSetup { levels: vec![Level::Given(tubes), Level::dealt(1, 3)], ..GameSetup::default() };
        change(&mut setup);
        Game::new(setup).unwrap()
    }

    fn tap(game: &mut Game, tubes: &[usize], now: Duration) {
        tubes.iter().for_each(|&tube| game.tap(Hit::Tube(tube), now));
    }

    #[test]
    fn the_rule_and_the_masks_decide_how_much_moves() {
        for (rule, hidden, moved) in [
            (Rule::Water, Hidden::No, 2),
            (Rule::Ball, Hidden::No, 1),
            (Rule::BallRuns, Hidden::No, 2),
            (Rule::Water, Hidden::StopRuns, 1),
            (Rule::Water, Hidden::PourAlong, 2),
        ] {
            let mut game = game(|setup| (setup.rule, setup.hidden) = (rule, hidden));
            tap(&mut game, &[0, 2], LATER);
            assert_eq!(game.tubes[2].cells.len(), moved, "{rule:?} {hidden:?}");
        }
    }

    #[test]
    fn a_refused_pour_clears_or_selects_the_target() {
        for (refusal, selected) in [(Refusal::Clears, None), (Refusal::SelectsTarget, Some(1))] {
            let mut game = game(|setup| setup.refusal = refusal);
            tap(&mut game, &[0, 1], LATER);
            assert_eq!((game.selected, game.pours), (selected, 0));
        }
    }

    #[test]
    fn taps_are_ignored_for_a_while_after_the_picture_looks_final() {
        let mut game = game(|setup| setup.deaf_time = Duration::from_secs(1));
        tap(&mut game, &[0, 2], Duration::ZERO);
        let still_deaf = Duration::from_secs(2);
        assert_eq!(game.picture(still_deaf), game.picture(LATER));
        tap(&mut game, &[1], still_deaf);
        assert_eq!(game.selected, None);
        tap(&mut game, &[1], LATER);
        assert_eq!(game.selected, Some(1));
    }

    #[test]
    fn restart_deals_the_same_level_and_next_the_following_one() {
        let mut game = game(|setup| setup.pour_time = Duration::ZERO);
        tap(&mut game, &[0, 2], LATER);
        game.tap(game.hit(layout::spot_at(GameSetup::RESTART_AT), LATER), LATER);
        assert_eq!(game.tubes, game.dealt);
        tap(&mut game, &[0, 2, 1, 0, 1, 2], LATER);
        assert!(game.won);
        game.tap(game.hit(layout::spot_at(GameSetup::NEXT_AT), LATER * 2), LATER * 2);
        assert_eq!((game.won, game.levels_won, game.tubes.len()), (false, 1, 5));
    }

    #[test]
    fn a_level_that_cannot_be_shown_is_refused() {
        let refusal = |levels| Game::new(GameSetup { levels, ..GameSetup::default() }).unwrap_err();
        assert_eq!(refusal(vec![]), GameError::NoLevels);
        assert_eq!(refusal(vec![Level::dealt(1, 17)]), GameError::Colours(17));
        assert_eq!(refusal(vec![Level::Given(vec![])]), GameError::Tubes(0));
        assert_eq!(refusal(vec![Level::Given(vec![Tube { capacity: 1, cells: vec![0, 0] }])]), GameError::Overfull(0));
    }
}
