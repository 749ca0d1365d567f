//! A Pi camera through rascam and Broadcom's MMAL, which Pi OS had up to Bullseye.

use std::time::Duration;

use rig::CameraError;

use super::feed::{Sink, Source};

/// The firmware's exposure and white balance settle in this time. rascam cannot lock them.
const WARM_UP: Duration = Duration::from_secs(2);

pub struct LegacyCamera {
    pub size: [u32; 2],
}

impl Source for LegacyCamera {
    fn stream(&mut self, sink: &Sink) -> Result<(), CameraError> {
        let missing = |cause: &dyn std::fmt::Display| {
            CameraError::Missing(format!(
                "{cause}: check the ribbon cable, and enable the legacy camera in raspi-config"
            ))
        };
        let found = rascam::info().map_err(|error| missing(&error))?;
        let first = found.cameras.into_iter().next().ok_or_else(|| missing(&"MMAL finds none"))?;
        let mut camera = rascam::SimpleCamera::new(first).map_err(|error| missing(&error))?;
        let [width, height] = self.size;
        camera.configure(rascam::CameraSettings { width, height, ..Default::default() });
        camera.activate().map_err(|error| missing(&error))?;
        sink.expect_delay(2 * WARM_UP);
        std::thread::sleep(WARM_UP);
        while sink.is_wanted() {
            // A still takes a varying time, but is never exposed before it is asked for.
            let asked = sink.now();
            let still =
                camera.take_one().map_err(|error| CameraError::Stalled(format!("{error}: check the ribbon cable")))?;
            sink.publish(still, asked);
        }
        Ok(())
    }
}
