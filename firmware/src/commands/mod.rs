//! One module for each command.

pub mod by_hand;
pub mod completions;
pub mod snapshot;
pub mod solve;
