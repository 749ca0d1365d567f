//! Whole-program tests. They share one binary because each further one costs a link.

mod by_hand;
mod doctor;
mod serve;
mod grbl;
mod plotter;
mod solve;
mod stop;
mod support;
mod usage;
