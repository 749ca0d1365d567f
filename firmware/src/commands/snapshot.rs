//! `tubebot snapshot`

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use image::ImageFormat;
use rig::{Clock, SystemClock};
use serde_json::json;

use crate::exit::{Failure, OrExit, Status};
use crate::hardware;
use crate::output::Output;
use crate::state::Places;

#[derive(clap::Args)]
pub struct Args {
    /// Where to save it, ending in .jpg or .png
    #[arg(default_value = "snapshot.jpg")]
    picture: PathBuf,
    #[command(flatten)]
    places: Places,
}

pub fn run(args: &Args, output: Output) -> Result<(), Failure> {
    let name = args.picture.display();
    let Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png)) = ImageFormat::from_path(&args.picture) else {
        return Err(Status::BadInput.because(format!("{name} must end in .jpg or .png")));
    };
    let clock = Arc::new(SystemClock::default());
    let camera = hardware::camera(&args.places.rig_file()?, clock.clone());
    let frame = camera.frame_after(clock.now()).or_exit(Status::Hardware)?;
    let mut bytes = Vec::new();
    match frame.jpeg.filter(|_| format == ImageFormat::Jpeg) {
        Some(jpeg) => bytes.extend(jpeg.iter()),
        None => frame.image.write_to(&mut Cursor::new(&mut bytes), format).or_exit(Status::CannotDo)?,
    }
    rig::write_atomically(&args.picture, &bytes)
        .map_err(|error| Status::BadInput.because(format!("{name} cannot be written: {}", error.kind())))?;
    let (width, height) = frame.image.dimensions();
    let event = json!({"event": "snapshot", "path": name.to_string(), "width": width, "height": height});
    output.result(&event, &format!("Saved {name}, {width} by {height} pixels."));
    Ok(())
}
