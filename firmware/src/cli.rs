//! The commands and their options.

use clap::{Parser, Subcommand};

use crate::commands;
use crate::exit::Failure;
use crate::output::Output;
use crate::state::Places;

/// A robot that plays colour-tube puzzles on a tablet
#[derive(Parser)]
#[command(name = "tubebot", version)]
pub struct Cli {
    /// Print JSON instead of text for people
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the board in a screenshot or photo
    Read(commands::read::Args),
    /// Calibrate a simulated rig and watch it win a level; needs no hardware
    Demo(commands::demo::Args),
    /// Run the daemon and its web page; with --sim it needs no hardware
    Serve(commands::serve::Args),
    /// Print the link to the daemon's page, and its QR code
    Link(commands::link::Args),
    /// Play the level on the tablet
    Play(commands::play::Args),
    /// Plan the fewest pours for a picture, a video or a written board
    Solve(commands::solve::Args),
    /// Measure the rig against a page shown on the tablet
    Calibrate(commands::calibrate::Args),
    /// Point out the game's restart or next-level button
    Button(commands::button::Args),
    /// Judge a recorded run's frames again, and show where the result differs
    Replay(commands::replay::Args),
    /// Check a rig part by part, with a fix for each fault
    Doctor(commands::doctor::Args),
    /// Lift the stylus and find the gantry's origin
    Home(Places),
    /// Move the carriage a little, to check the wiring
    Jog(commands::by_hand::JogArgs),
    /// Home, go to a place on the bed and tap it
    Tap(commands::by_hand::TapArgs),
    /// Save a picture from the camera
    Snapshot(commands::snapshot::Args),
    /// Lift the stylus and turn every output off, as after a crash
    Safe(Places),
    /// Print a completion script for a shell
    Completions(commands::completions::Args),
    /// Print the man page
    Manpage,
}

impl Command {
    pub fn run(self, output: Output) -> Result<(), Failure> {
        match self {
            Self::Demo(args) => commands::demo::run(&args, output),
            Self::Serve(args) => commands::serve::run(&args, output),
            Self::Link(args) => commands::link::run(&args, output),
            Self::Play(args) => commands::play::run(&args, output),
            Self::Button(args) => commands::button::run(&args, output),
            Self::Replay(args) => commands::replay::run(&args, output),
            Self::Read(args) => commands::read::run(&args, output),
            Self::Solve(args) => commands::solve::run(&args, output),
            Self::Calibrate(args) => commands::calibrate::run(&args, output),
            Self::Doctor(args) => commands::doctor::run(&args, output),
            Self::Home(places) => commands::by_hand::home(&places, output),
            Self::Jog(args) => commands::by_hand::jog(&args, output),
            Self::Tap(args) => commands::by_hand::tap(&args, output),
            Self::Snapshot(args) => commands::snapshot::run(&args, output),
            Self::Safe(places) => commands::by_hand::safe(&places, output),
            Self::Completions(args) => commands::completions::run(&args, output),
            Self::Manpage => commands::manpage::run(output),
        }
    }
}
