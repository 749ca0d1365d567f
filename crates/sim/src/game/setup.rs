//! The ways in which tube games differ.

use std::time::Duration;

/// What the tubes hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A pour moves the whole top run, or as much of it as fits.
    Water,
    /// A pour moves one ball.
    Ball,
    /// Balls that move in whole runs, as water does.
    BallRuns,
}

/// Whether buried cells show their colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    /// Every cell shows.
    No,
    /// Cells show "?" until they come to the top, and a run stops at one.
    StopRuns,
    /// Cells show "?", but those of the poured colour go along with it.
    PourAlong,
}

/// What is selected after a pour that the rules refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Nothing.
    Clears,
    /// The tube that was tapped last.
    SelectsTarget,
}

/// How the selected tube shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The whole tube rises.
    LiftedTube,
    /// The top ball floats above the mouth. With water, the tube rises instead.
    LiftedBall,
    /// The tube stays put inside a halo.
    Glow,
}

/// What becomes of the board once it is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WinLook {
    /// It stays, faintly, behind the congratulations.
    Dim,
    /// A panel covers it.
    Cover,
    /// The tubes vanish.
    Remove,
}

/// The game's artwork.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skin {
    /// Test tubes under a night sky.
    Midnight,
    /// Inked tubes on a light page.
    Paper,
    /// Flat-bottomed jars on a teal gradient.
    Lagoon,
}

/// One tube of a level.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tube {
    /// How many cells it can hold.
    pub capacity: usize,
    /// Colours below [`GameSetup::COLOURS`], bottom first.
    pub cells: Vec<u8>,
}

/// Where a level comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Level {
    /// A shuffle with two spare tubes, dealt again until it can be won.
    Dealt {
        /// Picks the shuffle.
        seed: u64,
        /// How many tubes are full.
        colours: usize,
        /// Cells in a tube.
        capacity: usize,
    },
    /// These tubes, in reading order.
    Given(Vec<Tube>),
}

impl Level {
    /// A deal with four cells to a tube.
    pub fn dealt(seed: u64, colours: usize) -> Self {
        Self::Dealt { seed, colours, capacity: 4 }
    }
}

/// Why the simulated game cannot show a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GameError {
    /// The list of levels is empty.
    #[error("the simulated game needs at least one level")]
    NoLevels,
    /// The screen has no room, or there is nothing to show.
    #[error("the simulated game shows 1 to {most} tubes, not {0}", most = GameSetup::MOST_TUBES)]
    Tubes(usize),
    /// The palette is too small.
    #[error("the simulated game has 1 to {most} colours, not {0}", most = GameSetup::COLOURS)]
    Colours(usize),
    /// A tube is too tall for the screen, or has no room at all.
    #[error("the simulated game's tubes hold 1 to {most} cells, not {0}", most = GameSetup::MOST_CELLS)]
    Capacity(usize),
    /// The tube with this index has more cells than its capacity.
    #[error("tube {} has more cells than it can hold", .0 + 1)]
    Overfull(usize),
}

/// A game, its habits and its levels.
#[derive(Clone, Debug, PartialEq)]
pub struct GameSetup {
    /// Played in order, and again from the first after the last.
    pub levels: Vec<Level>,
    /// Water or balls.
    pub rule: Rule,
    /// Whether buried cells show.
    pub hidden: Hidden,
    /// How long a pour is animated. Taps are ignored meanwhile.
    pub pour_time: Duration,
    /// How long taps are still ignored once the picture looks final.
    pub deaf_time: Duration,
    /// What a refused pour leaves selected.
    pub refusal: Refusal,
    /// How a selection shows.
    pub selection: Selection,
    /// How a win shows.
    pub win_look: WinLook,
    /// How long the sorted board stays before the win shows.
    pub win_delay: Duration,
    /// Whether bubbles drift behind the tubes for ever.
    pub restless: bool,
    /// The artwork.
    pub skin: Skin,
    /// Whether an advert runs along the bottom.
    pub banner: bool,
}

impl GameSetup {
    /// The middle of the restart button, in fractions of the upright screen from its top left.
    pub const RESTART_AT: [f64; 2] = [0.88, 0.075];
    /// The middle of the win screen's next-level button, likewise.
    pub const NEXT_AT: [f64; 2] = [0.5, 0.66];
    /// The middle of the cross that closes a full-screen advert, likewise.
    pub const CLOSE_ADVERT_AT: [f64; 2] = [0.9, 0.16];
    /// The size of the palette.
    pub const COLOURS: usize = 16;
    /// The most tubes that fit on the screen.
    pub const MOST_TUBES: usize = 24;
    /// The most cells in a tube.
    pub const MOST_CELLS: usize = 8;

    /// The default game, with ten levels of that many colours.
    pub fn dealt(seed: u64, colours: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            levels: (0..10).map(|_| Level::dealt(random.u64(..), colours)).collect(),
            rule: Rule::Water,
            hidden: Hidden::No,
            pour_time: Duration::from_millis(1200),
            deaf_time: Duration::ZERO,
            refusal: Refusal::Clears,
            selection: Selection::LiftedTube,
            win_look: WinLook::Dim,
            win_delay: Duration::from_millis(400),
            restless: false,
            skin: Skin::Midnight,
            banner: false,
        }
    }

    /// The same levels as [`Self::dealt`], in a game whose every habit but `hidden` is drawn from the seed.
    pub fn varied(seed: u64, colours: usize) -> Self {
        fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
            choices[random.usize(..choices.len())]
        }
        let random = &mut fastrand::Rng::with_seed(!seed);
        Self {
            rule: pick(random, &[Rule::Water, Rule::Water, Rule::Water, Rule::Ball, Rule::BallRuns]),
            pour_time: Duration::from_millis(pick(random, &[0, 300, 700, 1200, 2000, 3000])),
            deaf_time: Duration::from_millis(pick(random, &[0, 0, 300, 800])),
            refusal: pick(random, &[Refusal::Clears, Refusal::SelectsTarget]),
            selection: pick(random, &[Selection::LiftedTube, Selection::LiftedBall, Selection::Glow]),
            win_look: pick(random, &[WinLook::Dim, WinLook::Cover, WinLook::Remove]),
            win_delay: Duration::from_millis(pick(random, &[0, 400, 1000])),
            restless: random.u8(..4) == 0,
            skin: pick(random, &[Skin::Midnight, Skin::Paper, Skin::Lagoon]),
            banner: random.bool(),
            ..Self::dealt(seed, colours)
        }
    }

    pub(crate) fn check(&self) -> Result<(), GameError> {
        let within = |count: usize, most: usize, error: fn(usize) -> GameError| {
            if (1..=most).contains(&count) { Ok(()) } else { Err(error(count)) }
        };
        for level in &self.levels {
            match level {
                Level::Dealt { colours, capacity, .. } => {
                    within(*colours, Self::COLOURS, GameError::Colours)?;
                    within(*capacity, Self::MOST_CELLS, GameError::Capacity)?;
                }
                Level::Given(tubes) => {
                    within(tubes.len(), Self::MOST_TUBES, GameError::Tubes)?;
                    for (index, tube) in tubes.iter().enumerate() {
                        within(tube.capacity, Self::MOST_CELLS, GameError::Capacity)?;
                        let colours = usize::from(tube.cells.iter().copied().max().unwrap_or(0)) + 1;
                        within(colours, Self::COLOURS, GameError::Colours)?;
                        if tube.cells.len() > tube.capacity {
                            return Err(GameError::Overfull(index));
                        }
                    }
                }
            }
        }
        if self.levels.is_empty() { Err(GameError::NoLevels) } else { Ok(()) }
    }
}

impl Default for GameSetup {
    fn default() -> Self {
        Self::dealt(1, 12)
    }
}
