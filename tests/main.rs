//! Whole-program tests. They share one binary because each further one costs a link.

mod by_hand;
mod doctor;
mod grbl;
mod plotter;
mod serve;
mod solve;
mod stop;
mod support;
mod usage;
