//! The command line and the daemon. This crate wires the others together and holds no algorithm.

mod board_art;
mod cli;
mod commands;
mod commentary;
mod daemon;
mod exit;
mod film;
mod hardware;
mod input;
mod link;
mod output;
mod playing;
mod state;
mod video;
mod web;

use std::process::ExitCode;

use clap::Parser;

/// Runs the command given on the command line.
pub fn run() -> ExitCode {
    let cli = cli::Cli::parse();
    exit::report(cli.command.run(output::Output::new(cli.json)))
}
