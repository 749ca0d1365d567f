//! One module for each command.

pub mod by_hand;
pub mod calibrate;
pub mod completions;
pub mod snapshot;
pub mod solve;
