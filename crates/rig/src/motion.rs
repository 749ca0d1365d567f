//! What [`Machine`](crate::Machine) needs of a gantry and a stylus. No call here waits for anything to move.

use std::time::Duration;

use geometry::{Bed, Point, Rect};

use crate::MachineError;

/// The gantry at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// Where the carriage is. It means nothing before homing.
    pub position: Point<Bed>,
    /// Whether a move, a jog or homing is still under way.
    pub moving: bool,
}

/// Two axes that carry the stylus.
pub trait Gantry: Send + Sync {
    /// Where the carriage can go. The low corner is the origin.
    fn limits(&self) -> Rect<Bed>;

    /// Begins to find the origin.
    fn start_homing(&self) -> Result<(), MachineError>;

    /// Begins to travel to `target`, giving up any earlier target.
    fn start_move(&self, target: Point<Bed>) -> Result<(), MachineError>;

    /// Begins a slow move that needs no origin.
    fn start_jog(&self, offset: Point<Bed>) -> Result<(), MachineError>;

    /// The present state, or the fault that ended the last command. A fault is reported once.
    fn poll(&self) -> Result<Motion, MachineError>;

    /// Begins to brake, without losing the position.
    fn halt(&self);

    /// Where the carriage was at a recent moment since homing.
    fn position_at(&self, moment: Duration) -> Option<Point<Bed>>;

    /// How long a move takes from rest to rest.
    fn travel_time(&self, from: Point<Bed>, to: Point<Bed>) -> Duration;

    /// Sets the play of each axis. Moves then run half of it past their target.
    fn set_backlash(&self, mm: [f64; 2]);

    /// Whether each axis's switch is pressed, where there is one that can be read.
    fn switches(&self) -> [Option<bool>; 2] {
        [None; 2]
    }

    /// Turns the motors off, once they are at rest.
    fn release(&self);

    /// Ends all motion as fast as can be and turns the motors off.
    fn stop(&self);
}

/// Where the tip is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StylusState {
    /// It has not been lifted since the program began, or it could not be.
    Unknown,
    /// Clear of the glass.
    Up,
    /// On its way, or in the middle of a tap.
    Moving,
    /// On the glass until it is lifted.
    Down,
}

/// Whatever lowers the tip.
pub trait Stylus: Send + Sync {
    /// Begins to lower the tip. With `hold`, it rises by itself after so long at the bottom, whatever the caller does.
    fn start_press(&self, hold: Option<Duration>) -> Result<(), MachineError>;

    /// Begins to raise the tip. If it is known to be up, it stays [`StylusState::Up`].
    fn start_lift(&self) -> Result<(), MachineError>;

    /// The present state, or the fault that ended the last command. A fault is reported once.
    fn poll(&self) -> Result<StylusState, MachineError>;

    /// Raises the tip, and then cuts the power. It is [`StylusState::Moving`] until both are done.
    fn release(&self);
}
