//! How far a calibration has come.

use std::fmt;

use serde::Serialize;

/// The parts of a calibration, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The gantry finds its origin.
    Homing,
    /// The page must be opened, and laid under the camera.
    WaitingForPage,
    /// The camera reads dots on the page.
    Lens,
    /// The carriage is watched until it is over the page.
    FindingStylus,
    /// The camera watches the carriage move.
    CameraLag,
    /// Taps measure the axes, and the camera learns the gantry's shape.
    Tapping,
    /// Ever shorter taps are tried.
    TouchTime,
    /// Fresh points are tapped.
    Testing,
    /// The gantry goes home.
    Parking,
}

/// A report from a calibration. It displays as what the robot is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Progress {
    /// The part in hand.
    pub stage: Stage,
    /// Roughly how much of the whole is done, from 0 to 1.
    pub fraction: f64,
}

impl Stage {
    /// The percentages of a usual run at which the stage begins and ends, and its words.
    fn describe(self) -> (f64, f64, &'static str) {
        match self {
            Self::Homing => (0.0, 7.0, "Homing"),
            Self::WaitingForPage => (7.0, 13.0, "Waiting for the page to lie under the camera"),
            Self::Lens => (13.0, 21.0, "Measuring the lens"),
            Self::FindingStylus => (21.0, 27.0, "Bringing the stylus over the page"),
            Self::CameraLag => (27.0, 31.0, "Timing the camera"),
            Self::Tapping => (31.0, 72.0, "Measuring the axes and the gantry's shadow"),
            Self::TouchTime => (72.0, 78.0, "Finding the shortest touch"),
            Self::Testing => (78.0, 97.0, "Tapping fresh test points"),
            Self::Parking => (97.0, 100.0, "Parking"),
        }
    }
}

impl Progress {
    pub(super) fn new(stage: Stage, share_of_stage: f64) -> Self {
        let (begins, ends, _) = stage.describe();
        Self { stage, fraction: (begins + (ends - begins) * share_of_stage).round() / 100.0 }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.stage.describe().2)
    }
}
