//! The commands and their options.

use clap::{Parser, Subcommand};

use crate::commands;
use crate::exit::Failure;
use crate::output::Output;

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
    /// Plan the fewest pours for a picture or a written board
    Solve(commands::solve::Args),
    /// Print a completion script for a shell
    Completions(commands::completions::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result<(), Failure> {
        match self {
            Self::Solve(args) => commands::solve::run(&args, output),
            Self::Completions(args) => commands::completions::run(&args, output),
        }
    }
}
