//! Playing with a record kept, for the command line and the daemon alike.

use std::path::Path;

use calibrate::Calibration;
use player::{Control, Observer, Options, Outcome, Recording, Summary};
use rig::Rig;

use crate::exit::{Failure, Status};
use crate::output;

/// The folder of the state folder that holds the runs.
pub const RUNS: &str = "runs";

/// A finished run.
pub struct Played {
    pub summary: Summary,
    /// The name of its record, unless none could be made.
    pub run: Option<String>,
}

/// Plays. A record that cannot be written is mentioned, and never stands in the way.
pub fn play_and_record(
    rig: &Rig,
    calibration: &Calibration,
    runs: &Path,
    options: &Options,
    control: &Control,
    observer: &mut dyn Observer,
) -> Played {
    match Recording::begin(runs, calibration, rig.clock.clone(), observer) {
        Ok(mut recording) => {
            let summary = player::play(rig, calibration, options, control, &mut recording);
            if let Some(fault) = recording.fault() {
                output::note(&format!("tubebot: the record of this run is cut short: {fault}"));
            }
            Played { summary, run: recording.folder().file_name().map(|name| name.to_string_lossy().into_owned()) }
        }
        Err(fault) => {
            output::note(&format!("tubebot: this run is not being recorded: {fault}"));
            Played { summary: player::play(rig, calibration, options, control, observer), run: None }
        }
    }
}

/// Success for a win, and otherwise the reason with its exit status.
pub fn exit_for(summary: Summary) -> Result<(), Failure> {
    let status = match summary.outcome {
        Outcome::Won => return Ok(()),
        Outcome::HardwareFault => Status::Hardware,
        _ => Status::CannotDo,
    };
    Err(status.because(summary.reason.unwrap_or_default()))
}
