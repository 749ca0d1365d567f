//! The hardware traits, the rig file, stepping, and the guarded machine.

mod camera;
mod clock;
mod tablet;

pub use camera::{Camera, CameraError, Frame};
pub use clock::{Clock, SystemClock};
pub use tablet::{Mark, Pattern, Tablet, TabletError, Touch};
