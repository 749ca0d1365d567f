//! `tubebot play`

use std::time::Duration;

use calibrate::Calibration;
use player::{Control, Options};
use puzzle::Rule;
use watch::Buttons;

use crate::commentary::Commentary;
use crate::exit::{Failure, OrExit, Status};
use crate::output::{self, Output};
use crate::state::Places;
use crate::{hardware, playing};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    places: Places,
    /// The game's restart button, in fractions of the upright screen from its top left [default: the one pointed
    /// out with `tubebot button`]
    #[arg(long, value_name = "X,Y", value_parser = fractions)]
    restart_at: Option<[f64; 2]>,
    /// How many levels to win, going on through the win screens
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    levels: u32,
    /// water pours a whole run, ball moves one cell [default: what the game shows and does]
    #[arg(long)]
    rule: Option<Rule>,
    /// How long to wait for an advert, a hand or the camera before giving up
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().patience.as_secs() as u32)]
    patience: u32,
}

/// Two numbers with a comma between them.
pub fn pair(text: &str) -> Option<[f64; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}

fn fractions(text: &str) -> Result<[f64; 2], &'static str> {
    let inside = |pair: &[f64; 2]| pair.iter().all(|fraction| (0.0..=1.0).contains(fraction));
    pair(text).filter(inside).ok_or("it must be two fractions from 0 to 1, such as 0.25,0.08")
}

pub fn run(args: &Args, output: Output) -> Result<(), Failure> {
    let (file, folder) = (args.places.rig_file()?, args.places.state_dir()?);
    let hardware = hardware::open(file)?;
    let calibration = Calibration::load(&folder).or_exit(Status::BadInput)?;
    let Buttons { restart, next } = Buttons::load(&folder).or_exit(Status::BadInput)?;
    if args.levels > 1 && next.is_none() {
        output::note("No next-level button is known, so you may have to tap it. `tubebot button next` points it out.");
    }
    let patience = Duration::from_secs(args.patience.into());
    let options =
        Options { levels: args.levels, rule: args.rule, restart_at: args.restart_at, restart, next, patience };
    let (runs, mut commentary) = (folder.join(playing::RUNS), Commentary::new(output));
    let played =
        playing::play_and_record(&hardware.rig, &calibration, &runs, &options, &Control::default(), &mut commentary);
    if let Some(run) = played.run.filter(|_| !output.json) {
        commentary.note(&format!("Recorded in {}", runs.join(run).display()));
    }
    playing::exit_for(played.summary)
}
