//! The phases of a level. Each holds only its own data, and has its step in `phases/`.
//!
//! ```text
//!                     +--------------- a taught button, or the owner's tap --------------+
//!                     v                                                                  |
//!   Prepare -----> Read ---------> Aim ------> Reach -------> Touch (the gate) ----------+
//!      ^          ^ ^  |            ^                          ^   |
//!      | slip     | |  v            | the game's button        |   | the game's touch
//!      |          | | Plan ---------+--> Approach -------------+   |
//!      |          | |  ^ |                |    ^                   |
//!      |          | |  | +--> Verify <----+    +------ Plan <------+
//!      |          | |  | |      |         |
//!      |          | +--+-+--> Wait        | not as expected
//!      |          |             v         v
//!      +-------------------- Recover <----+
//!
//!   any phase --> Paused --> Read          any phase --> Done
//! ```

use std::time::Duration;

use geometry::{Glass, Point};
use watch::{Pose, Swatch};

use crate::game::{Ending, Touch};
use crate::look::Look;
use crate::reading_pace::ReadingPace;
use crate::surroundings::Surroundings;

#[derive(Debug)]
pub(crate) enum Phase {
    /// Homing, and checking the camera.
    Prepare,
    /// Off the screen, until the game knows the position.
    Read(Box<Survey>),
    /// Asking the game what to do.
    Plan,
    /// On the way to the game's touch, judging looks so that looking costs no time.
    Approach(Touch, Watch),
    /// Judging looks with no touch in hand.
    Verify(Watch),
    /// Off the screen, looking for a button that the game has asked for, since the screen was clear.
    Seek {
        button: String,
        since: Option<Duration>,
    },
    /// Beside a button or the owner's spot, for a last sight of it.
    Aim(Spot, Option<Point<Glass>>),
    /// The short way from there onto it.
    Reach(Spot, Surroundings),
    /// The gate.
    Touch(Box<Target>, Look),
    /// Counting a setback, and choosing the remedy.
    Recover(Trouble),
    /// For the owner, since the game can do no more.
    Wait(Ending),
    /// By the owner, or because a person is using the screen.
    Paused {
        by_owner: bool,
    },
    Done(Ending),
}

impl Phase {
    pub fn read() -> Self {
        Self::Read(Box::default())
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Prepare => "prepare",
            Self::Read(_) => "read",
            Self::Plan => "plan",
            Self::Approach(..) => "approach",
            Self::Verify(_) => "verify",
            Self::Seek { .. } => "seek",
            Self::Aim(..) => "aim",
            Self::Reach(..) => "reach",
            Self::Touch(..) => "touch",
            Self::Recover(_) => "recover",
            Self::Wait(_) => "wait",
            Self::Paused { .. } => "paused",
            Self::Done(_) => "done",
        }
    }

    /// Whether it is making a touch for the owner, which a pause does not hold back.
    pub fn serves_owner(&self) -> bool {
        match self {
            Self::Aim(spot, _) | Self::Reach(spot, _) => spot.button.is_none(),
            Self::Touch(target, _) => matches!(&**target, Target::Spot(Spot { button: None, .. }, _)),
            _ => false,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub is_clear: bool,
    /// Whether it has moved again for a tablet that was moved, and whether it has homed to look from elsewhere.
    pub followed_tablet: bool,
    pub has_homed: bool,
    pub pace: ReadingPace,
    /// What the last reading said is in the way.
    pub obstacle: Option<crate::game::Reading>,
    /// Since when the game has been unsure.
    pub fruitless_since: Option<Duration>,
}

/// Where the gantry has been sent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Heading {
    #[default]
    Nowhere,
    Touch,
    Aside,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Watch {
    pub heading: Heading,
    /// The points that it went aside to uncover.
    pub uncovering: Vec<Point<Glass>>,
    pub last_look: Option<Duration>,
    /// Since when the stylus has stood ready and not been allowed to touch.
    pub hesitating_since: Option<Duration>,
    pub has_checked_aim: bool,
}

/// A place that is touched because of how it looks.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub pose: Pose,
    /// None if the gantry hid it when the owner aimed.
    pub look: Option<Swatch>,
    /// None for the owner's tap.
    pub button: Option<String>,
}

/// What a touch is for, and what must still hold at the gate.
#[derive(Debug)]
pub(crate) enum Target {
    /// The game has judged the gate's look as expected.
    Board(Touch, Watch),
    /// The spot's surroundings as they were at the last sight of it.
    Spot(Spot, Surroundings),
}

#[derive(Debug)]
pub(crate) enum Trouble {
    Slipped,
    /// The game has gone for longer than is sat out on the spot.
    Covered,
    Unexpected(String),
}
