//! The rig file, and the machine on a model of its pins. They share one binary because each further one costs a link.

mod bench;
mod file;
mod gantry;
mod stylus;

const LEAST: &str = include_str!("samples/v1-least.toml");
const COILS: &str = include_str!("samples/v1-coils.toml");
const STEP_DIR: &str = include_str!("samples/v1-step-dir.toml");
