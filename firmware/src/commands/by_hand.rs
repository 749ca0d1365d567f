//! `tubebot home`, `jog`, `tap` and `safe`: moving the rig by hand, with no camera and no calibration.

use std::sync::Arc;
use std::time::Duration;

use geometry::Point;
use rig::{Machine, MachineError, SystemClock};
use serde_json::json;

use crate::exit::Failure;
use crate::hardware::{Motors, failure};
use crate::output::Output;
use crate::state::Places;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct JogArgs {
    /// Millimetres along x; on GPIO, positive is away from the switch
    #[arg(value_parser = millimetres)]
    x: f64,
    /// Millimetres along y
    #[arg(value_parser = millimetres)]
    y: f64,
    /// Home first, which allows more than 10 mm
    #[arg(long)]
    home: bool,
    #[command(flatten)]
    places: Places,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct TapArgs {
    /// Millimetres from the low end of x
    #[arg(value_parser = millimetres)]
    x: f64,
    /// Millimetres from the low end of y
    #[arg(value_parser = millimetres)]
    y: f64,
    /// How long the stylus stays down
    #[arg(long, default_value_t = 80, value_parser = clap::value_parser!(u64).range(0..=5000))]
    hold_ms: u64,
    #[command(flatten)]
    places: Places,
}

fn millimetres(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|mm: &f64| mm.abs() < 1e6).ok_or("give millimetres as a plain number, such as -2.5")
}

fn with_machine(places: &Places, job: impl FnOnce(&Machine) -> Result<(), MachineError>) -> Result<(), Failure> {
    let motors = Motors::open(&places.rig_file()?, Arc::new(SystemClock::default()))?;
    job(&motors.machine).map_err(failure)
}

pub fn home(places: &Places, output: Output) -> Result<(), Failure> {
    with_machine(places, |machine| {
        machine.home()?;
        let (at, reach) = (machine.poll()?.position, machine.limits().max);
        let words = format!("Homed, at {:.1}, {:.1}. The reach is {:.1} by {:.1} mm.", at.x, at.y, reach.x, reach.y);
        output.result(&json!({"event": "homed", "position_mm": at, "reach_mm": reach}), &words);
        Ok(())
    })
}

pub fn jog(args: &JogArgs, output: Output) -> Result<(), Failure> {
    with_machine(&args.places, |machine| {
        if args.home {
            machine.home()?;
        }
        let offset = Point::new(args.x, args.y);
        machine.jog(offset)?;
        let pressed: Vec<_> = ["x", "y"]
            .into_iter()
            .zip(machine.switches())
            .filter(|pair| pair.1 == Some(true))
            .map(|pair| pair.0)
            .collect();
        let switches: String = pressed
            .iter()
            .map(|axis| format!(" The {axis} switch is pressed; a jog goes no further into it."))
            .collect();
        let words = format!("Jogged by {}, {} mm.{switches}", args.x, args.y);
        output.result(&json!({"event": "jogged", "offset_mm": offset, "switches_pressed": pressed}), &words);
        Ok(())
    })
}

pub fn tap(args: &TapArgs, output: Output) -> Result<(), Failure> {
    with_machine(&args.places, |machine| {
        let (target, limits) = (Point::new(args.x, args.y), machine.limits());
        if !limits.contains(target) {
            return Err(MachineError::OutOfReach { target, limits });
        }
        machine.home()?;
        machine.move_to(target)?;
        machine.tap(Duration::from_millis(args.hold_ms))?;
        let words = format!("Tapped at {}, {} mm.", args.x, args.y);
        output.result(&json!({"event": "tapped", "position_mm": target}), &words);
        Ok(())
    })
}

pub fn safe(places: &Places, output: Output) -> Result<(), Failure> {
    with_machine(places, Machine::shut_down)?;
    output.result(&json!({"event": "safe"}), "The stylus is lifted and the motors are at rest.");
    Ok(())
}
