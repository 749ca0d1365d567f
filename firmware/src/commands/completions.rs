//! `tubebot completions`

use clap::CommandFactory;

use crate::cli::Cli;
use crate::exit::Failure;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write for
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, output: Output) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tubebot", &mut script);
    output.text(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}
