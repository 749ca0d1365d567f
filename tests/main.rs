//! Whole-program tests. They share one binary because each further one costs a link.

mod doctor;
mod solve;
mod serve;
mod support;
mod usage;
