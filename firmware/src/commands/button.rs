//! `tubebot button`

use calibrate::Calibration;
use geometry::Point;
use serde_json::json;
use watch::{Button, Buttons};

use crate::exit::{Failure, OrExit, Status};
use crate::hardware;
use crate::output::Output;
use crate::state::Places;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Which {
    /// Starts the level again
    Restart,
    /// Leaves the win screen for the next level
    Next,
}

#[derive(clap::Args)]
pub struct Args {
    /// The button, which must be on the screen now
    which: Which,
    /// Its middle, in the pixels of a picture from `tubebot snapshot`
    #[arg(long, value_name = "X,Y", value_parser = pixel, required_unless_present = "forget")]
    at: Option<[f64; 2]>,
    /// Never tap it again
    #[arg(long, conflicts_with = "at")]
    forget: bool,
    #[command(flatten)]
    places: Places,
}

fn pixel(text: &str) -> Result<[f64; 2], &'static str> {
    super::play::pair(text).ok_or("it must be two numbers, such as 410,225")
}

pub fn run(args: &Args, output: Output) -> Result<(), Failure> {
    let folder = args.places.state_dir()?;
    let mut buttons = Buttons::load(&folder).or_exit(Status::BadInput)?;
    let (name, slot) = match args.which {
        Which::Restart => ("restart", &mut buttons.restart),
        Which::Next => ("next", &mut buttons.next),
    };
    *slot = None;
    if let Some(at) = args.at {
        let hardware = hardware::open(args.places.rig_file()?)?;
        let (rig, calibration) = (&hardware.rig, Calibration::load(&folder).or_exit(Status::BadInput)?);
        calibration.apply(rig).or_exit(Status::Hardware)?;
        rig.machine.home().map_err(hardware::failure)?;
        let frame = rig.camera.frame_after(rig.clock.now()).or_exit(Status::Hardware)?;
        calibration.check_camera(&frame).or_exit(Status::Hardware)?;
        *slot = Some(Button::learn(&frame, &calibration, Point::from(at)).or_exit(Status::CannotDo)?);
    }
    buttons.save(&folder).or_exit(Status::CannotDo)?;
    let words = if args.forget { "is forgotten" } else { "will be tapped only while it looks as it does now" };
    output.result(&json!({"button": name, "known": !args.forget}), &format!("The {name} button {words}."));
    Ok(())
}
