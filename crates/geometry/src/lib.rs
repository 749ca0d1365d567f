//! Points and transforms typed by their frame, and fitting them to measurements.
//!
//! Composing transforms whose frames do not meet does not compile.

mod frames;
mod grid;
mod homography;
mod point;

pub use frames::{Bed, Flat, Glass, Page, Picture};
pub use grid::Grid;
pub use homography::Homography;
pub use point::{Point, Rect};
