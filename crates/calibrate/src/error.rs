//! Why a calibration fails.

use rig::{CameraError, MachineError, TabletError};

use crate::Accuracy;

/// The physical cause of a failed calibration, and what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CalibrateError {
    /// A fault of the motors or the stylus, or a stop.
    #[error(transparent)]
    Machine(#[from] MachineError),
    /// A fault of the camera.
    #[error(transparent)]
    Camera(#[from] CameraError),
    /// A fault of the page.
    #[error(transparent)]
    Tablet(#[from] TabletError),
    /// Nothing in the picture blinked with the page, or it never lay still.
    #[error(
        "the camera does not see the page lying still: lay the tablet that shows it under the camera, and turn its brightness up"
    )]
    PageNotSeen,
    /// Part of the page is outside the picture.
    #[error("the camera sees only {percent:.0}% of the page: raise the camera, or move the tablet under it")]
    PageOutOfView {
        /// How much of it is in the picture.
        percent: f64,
    },
    /// The dots could not be read, or fit no lens.
    #[error(
        "the camera cannot make out the page's dots: focus it, shade the glass from lamps, and keep hands out of view"
    )]
    PatternUnclear,
    /// One motor changed nothing in the picture.
    #[error(
        "nothing moves over the page when the {axis} motor turns: check its wiring and belt, and that the tablet lies under the gantry"
    )]
    AxisStill {
        /// `X` or `Y`.
        axis: char,
    },
    /// The carriage could not be brought over the middle of the page, or to enough test points.
    #[error("the stylus cannot reach enough of the page: lay the tablet in the middle of the gantry's reach")]
    PageOutOfReach,
    /// The page reported no touch.
    #[error("the tablet does not feel the stylus: check that the tip is grounded and comes down as far as the glass")]
    NotFelt,
    /// The page reported a touch, and no end to it.
    #[error("the stylus stays on the glass after a tap: raise its up position, and check that it slides freely")]
    NotLifted,
    /// The page reported several touches for one tap, again and again.
    #[error(
        "the page feels more than one touch for each tap: keep hands off the glass, and check that the tip does not bounce"
    )]
    StrayTouches,
    /// The taps are not as far apart as they were sent.
    #[error("the {axis} axis travels about {ratio:.1} times as far as it is told: check its steps per millimetre")]
    WrongScale {
        /// `X` or `Y`.
        axis: char,
        /// The distance travelled over the distance asked for, judged by the usual size of a page pixel.
        ratio: f64,
    },
    /// A tap landed far from where the earlier ones said it would.
    #[error(
        "a tap landed {mm:.0} mm from its place: a motor is losing steps, a belt is slipping, or the tablet has moved"
    )]
    Slipped {
        /// How far.
        mm: f64,
    },
    /// The test points were not where the first dots said they would be.
    #[error("the tablet or the camera moved during calibration: fix both firmly, and keep hands out of view")]
    Disturbed,
    /// The closing test was failed.
    #[error(
        "test taps missed by up to {:.1} mm, and the pass mark is {} mm: tighten the belts and the stylus holder, and keep the tablet and the camera still",
        .0.worst_mm(), Accuracy::PASS_MARK_MM
    )]
    Inaccurate(Box<Accuracy>),
}
