//! The calibration routine, and the stored map from camera pixels to motor positions.

mod accuracy;
mod axes;
mod calibration;
mod landmarks;
mod shadow;
mod store;

pub use accuracy::Accuracy;
pub use calibration::{Calibration, Mismatch};
pub use store::StoreError;
