//! Whole-program tests. They share one binary because each further one costs a link.

mod doctor;
mod serve;
mod solve;
mod support;
mod usage;
