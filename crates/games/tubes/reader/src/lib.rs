//! From a picture of a tube game to its board.
//!
//! Nothing here knows any game's look. A picture is flattened (`search`), a few tubes are guessed at (`seeds`), their
//! shared outline is learnt (`outline`) and found everywhere (`matching`, `layout`), they are cut into levels
//! (`levels`), and the cells (`contents`, `light`) are grouped into colours (`colours`). Most steps give several
//! answers. Each complete reading gets one score (`evidence`), and the best is given if it leads by a margin (`ranking`).

mod annotate;
mod attempt;
mod capacity;
mod cell_shape;
mod choice;
mod colours;
mod column;
mod contents;
mod cut;
mod evidence;
mod fitted;
pub mod fitting;
mod glass;
mod grouping;
mod icons;
mod layout;
mod levels;
mod light;
mod matching;
mod outline;
mod patterns;
mod picking;
mod proposal;
mod ranking;
mod reading;
mod scene;
mod search;
mod seeds;
mod stats;
mod trace;

use image::RgbImage;

pub use annotate::{annotate, annotate_doubts};
use ranking::Purpose;
pub use reading::{Cause, Colour, DoubtfulCell, ReadError, Reading, TubeShape};
use search::search;
pub use trace::Trace;

/// Reads a screenshot, a photo or a still from the rig. A board that is already sorted counts as a win screen.
pub fn read(picture: &RgbImage) -> Result<Reading, ReadError> {
    search(picture, Purpose::Report, &mut Trace::default()).verdict()
}

/// Reads a view from above of a tablet that lies at any quarter turn, in order to play on it.
///
/// Unlike [`read`], it gives a sorted board that is in plain sight. And when the liquid does not show how many cells a
/// tube holds (every tube is full, half full or empty) it takes the likeliest capacity, since the pours are the same.
pub fn read_any_way_up(picture: &RgbImage) -> Result<Reading, ReadError> {
    search(picture, Purpose::Play, &mut Trace::default()).verdict()
}

/// [`read`], with a record of its stages.
pub fn read_with_trace(picture: &RgbImage) -> (Result<Reading, ReadError>, Trace) {
    let mut trace = Trace::recording();
    (search(picture, Purpose::Report, &mut trace).verdict(), trace)
}
