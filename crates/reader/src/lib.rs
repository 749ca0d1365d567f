//! From a picture of a tube game to its board.

mod annotate;
mod reading;

use image::RgbImage;

pub use annotate::annotate;
pub use reading::{Cause, Colour, DoubtfulCell, ReadError, Reading, TubeShape};

/// Reads a screenshot, a photo or a still from the rig, in which the tubes stand roughly upright.
pub fn read(_picture: &RgbImage) -> Result<Reading, ReadError> {
    Err(ReadError::NoBoard { why: "tube finding is not built yet" })
}

/// Reads a view from above of a tablet that lies at any quarter turn.
pub fn read_any_way_up(picture: &RgbImage) -> Result<Reading, ReadError> {
    read(picture)
}
