//! The cameras. Each is a source of JPEG pictures; what they share is in [`feed`].

mod exposure;
mod feed;
mod http;
#[cfg(all(feature = "legacy-camera", any(target_arch = "arm", target_arch = "aarch64")))]
mod legacy;
mod rpicam;
mod splitter;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rig::{Camera, CameraSettings, Clock};

use self::feed::Feed;
pub use self::splitter::Splitter;

/// Starts the camera, and keeps it running until the last clone is dropped.
///
/// This cannot fail, because a camera may be plugged in later: [`Camera::frame_after`] says what is wrong.
pub fn open_camera(settings: &CameraSettings, clock: Arc<dyn Clock>) -> Arc<dyn Camera> {
    Arc::new(match settings {
        CameraSettings::Rpicam(settings) => Feed::start(rpicam::PiCamera::new(settings.clone()), clock),
        CameraSettings::Mjpeg { url } => Feed::start(http::Webcam::new(url), clock),
        &CameraSettings::Rascam { width, height } => Feed::start(legacy::LegacyCamera { size: [width, height] }, clock),
    })
}

#[cfg(not(all(feature = "legacy-camera", any(target_arch = "arm", target_arch = "aarch64"))))]
mod legacy {
    use rig::CameraError;

    use super::feed::{Sink, Source};

    pub struct LegacyCamera {
        #[expect(dead_code)]
        pub size: [u32; 2],
    }

    impl Source for LegacyCamera {
        fn stream(&mut self, _: &Sink) -> Result<(), CameraError> {
            let advice = "use kind = \"rpicam\", or build on Pi OS Bullseye or older with `--features legacy-camera`";
            Err(CameraError::Missing(format!("this build has no rascam: {advice}")))
        }
    }
}
