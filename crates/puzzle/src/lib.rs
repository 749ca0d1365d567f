//! Boards, rules, notation and search for tube-sorting puzzles.

mod board;
mod counts;
mod error;
mod json;
mod puzzle;
mod verdict;

pub use board::{Board, Cell, MAX_CAPACITY, MAX_TUBES, Pour, Rule, Tube};
pub use error::BoardError;
pub use puzzle::Puzzle;
pub use verdict::{Limit, Limits, Travel, Verdict};
