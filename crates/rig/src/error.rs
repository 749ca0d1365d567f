//! Why the machine did not do as it was told.

use geometry::{Bed, Point, Rect};

/// Why the machine did not do as it was told.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MachineError {
    /// [`Machine::stop`](crate::Machine::stop) was called.
    #[error("the rig was stopped")]
    Stopped,
    /// The position is not known, or no longer trusted.
    #[error("the gantry does not know where it is: home it first")]
    NotHomed,
    /// The target cannot be reached.
    #[error("{:.1}, {:.1} mm is outside the gantry's reach of {:.1} by {:.1} mm", .target.x, .target.y, .limits.max.x, .limits.max.y)]
    OutOfReach {
        /// Where it was told to go.
        target: Point<Bed>,
        /// Where it can go.
        limits: Rect<Bed>,
    },
    /// Without a position, a long move could run into the frame.
    #[error("before homing, a jog is at most {most_mm} mm on each axis: home the gantry, or jog in short steps")]
    JogTooLong {
        /// The longest jog allowed.
        most_mm: f64,
    },
    /// Travel would drag the tip over the glass.
    #[error("the stylus is down: lift it before the gantry moves")]
    StylusDown,
    /// The gantry is still travelling or homing.
    #[error("the gantry is still moving: wait for it, or halt it")]
    Moving,
    /// The stylus may not stay down so long.
    #[error("the stylus may stay down for at most {most_ms} ms")]
    HoldTooLong {
        /// The longest hold allowed.
        most_ms: u128,
    },
    /// Homing ran the whole travel without meeting the switch.
    #[error(
        "the {axis} axis never reached its switch: check the switch and its wire, the motor's power and coil order, \
         and set `reverse` if the carriage ran away from the switch"
    )]
    SwitchNeverReached {
        /// `x`, `y` or `stylus`.
        axis: &'static str,
    },
    /// The switch still reads pressed after backing away from it.
    #[error(
        "the {axis} switch stays pressed: check its wire and `switch_normally_closed`, the motor's power, \
         and set `reverse` if the carriage pushed into the switch"
    )]
    SwitchStuck {
        /// `x`, `y` or `stylus`.
        axis: &'static str,
    },
    /// The carriage met a switch in ordinary travel, so it is not where its steps say. Homing mends that.
    #[error("the {axis} axis ran into its switch: a belt may have slipped, so home again")]
    HitSwitch {
        /// `x`, `y` or `stylus`.
        axis: &'static str,
    },
    /// The plotter raised an alarm, refused a command or went away.
    #[error("the plotter {0}")]
    Plotter(String),
    /// GPIO or PWM cannot be used.
    #[error("{0}")]
    Unavailable(String),
}
