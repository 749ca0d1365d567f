//! `tubebot replay`

use std::path::PathBuf;

use player::Difference;

use crate::exit::{Failure, OrExit, Status};
use crate::output::Output;
use crate::playing::RUNS;
use crate::state::Places;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, or its number in the state folder [default: the latest run]
    run: Option<PathBuf>,
    #[command(flatten)]
    places: Places,
}

pub fn run(args: &Args, output: Output) -> Result<(), Failure> {
    let replay = player::replay(&folder(args)?).or_exit(Status::BadInput)?;
    let line = |Difference { at, frame, what }: &Difference| format!("{at:7.1} s  {}  {what}\n", frame.escape_debug());
    let lines: String = replay.differences.iter().map(line).collect();
    let verdict = if lines.is_empty() { "all agree with the record" } else { "those above differ from the record" };
    output.result(&replay, &format!("{lines}{} key frames judged again: {verdict}.", replay.frames));
    if lines.is_empty() { Ok(()) } else { Err(Status::CannotDo.because("the replay differs from the record")) }
}

fn folder(args: &Args) -> Result<PathBuf, Failure> {
    let number = args.run.as_ref().and_then(|run| run.to_str()?.parse::<u64>().ok());
    if let Some(path) = args.run.as_ref().filter(|path| path.exists() || number.is_none()) {
        // Naming the log instead of its folder is as good.
        return Ok(path.parent().filter(|_| path.is_file()).unwrap_or(path).to_owned());
    }
    let runs = args.places.state_dir()?.join(RUNS);
    let found = watch::record::list(&runs).into_iter().find(|name| number.is_none() || name.parse().ok() == number);
    let wanted = number.map_or("no runs".into(), |number| format!("no run {number}"));
    found
        .map(|name| runs.join(name))
        .ok_or_else(|| Status::BadInput.because(format!("{} has {wanted}", runs.display())))
}
