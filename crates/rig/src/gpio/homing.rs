//! The legs of homing one axis. Each is bounded, so a dead switch cannot make a motor grind on.
//!
//! ```text
//! with a switch:  Seek -> Leave -> Clear -> Touch -> PullOff     (a switch that is pressed at first skips Seek)
//! without:        Ram -> Nestle -> PullOff
//! ```

use crate::AxisSettings;

/// From where the switch trips, or from the end stop, to the origin: more than a microswitch's hysteresis plus half
/// of the most backlash.
pub const PULL_OFF_MM: f64 = 2.0;
/// A switch that is still pressed after this much travel is not going to open.
const LONGEST_LEAVE_MM: f64 = 6.0;
/// The run-up for the slow touch.
const CLEARANCE_MM: f64 = 0.5;
/// The rail may be this much longer than the travel that is used.
const SPARE_SHARE: f64 = 0.05;
/// A stalled rotor bounces at speed, so the last push against an end stop is made slowly.
const NESTLE_MM: f64 = 1.0;
/// The carriage stops dead at the switch, which the frame takes calmly at this speed.
const SEEK_MM_PER_SECOND: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    /// Quickly towards the switch, until it is pressed.
    Seek,
    /// Away, until it opens.
    Leave,
    /// A little further.
    Clear,
    /// Slowly back until it is pressed, which gives the origin whatever the speed of the seek.
    Touch,
    /// The whole travel towards the end stop, where the motor stalls.
    Ram,
    /// A last slow push.
    Nestle,
    /// Out to the origin.
    PullOff,
}

impl Leg {
    /// How far the leg goes at most, in millimetres away from home.
    pub fn distance_mm(self, axis: &AxisSettings) -> f64 {
        let rail = axis.travel_mm * (1.0 + SPARE_SHARE) + PULL_OFF_MM;
        match self {
            Self::Seek => -rail - PULL_OFF_MM,
            Self::Leave => LONGEST_LEAVE_MM,
            Self::Clear => CLEARANCE_MM,
            Self::Touch => -LONGEST_LEAVE_MM,
            Self::Ram => -rail,
            Self::Nestle => -NESTLE_MM,
            Self::PullOff => PULL_OFF_MM,
        }
    }

    /// Its top rate in steps a second.
    pub fn rate(self, axis: &AxisSettings) -> f64 {
        match self {
            Self::Seek | Self::Ram | Self::PullOff => SEEK_MM_PER_SECOND * axis.steps_per_mm,
            Self::Leave | Self::Clear | Self::Touch | Self::Nestle => axis.start_rate,
        }
    }

    /// The state of the switch that ends the leg. Running the whole distance without it is a fault.
    pub fn until_pressed(self) -> Option<bool> {
        match self {
            Self::Seek | Self::Touch => Some(true),
            Self::Leave => Some(false),
            Self::Clear | Self::Ram | Self::Nestle | Self::PullOff => None,
        }
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::Seek => Some(Self::Leave),
            Self::Leave => Some(Self::Clear),
            Self::Clear => Some(Self::Touch),
            Self::Ram => Some(Self::Nestle),
            Self::Touch | Self::Nestle => Some(Self::PullOff),
            Self::PullOff => None,
        }
    }
}
