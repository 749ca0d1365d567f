//! Points and transforms typed by their frame, and fitting them to measurements.
//!
//! Composing transforms whose frames do not meet does not compile.

mod frames;
mod grid;
mod homography;
mod lens;
mod point;

pub use frames::{Bed, Flat, Glass, Page, Picture, Pinhole};
pub use grid::Grid;
pub use homography::Homography;
pub use lens::{Lens, Projection};
pub use point::{Point, Rect};
