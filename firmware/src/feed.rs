//! The live picture. Each frame is encoded once, and a viewer only ever gets the newest, so none can hold up another.

use std::time::{Duration, Instant};

use axum::body::Bytes;
use image::codecs::jpeg::JpegEncoder;
use rig::Frame;
use tokio::sync::watch;

/// Smooth enough to follow the stylus, and light on a Pi's Wi-Fi.
const FRAME_PERIOD: Duration = Duration::from_millis(80);
/// With no viewer, the camera is looked at this often, to notice that it has died or come back.
const PROBE_PERIOD: Duration = Duration::from_secs(2);
/// A frame older than this is not live.
pub const FRESH: Duration = Duration::from_millis(600);
const JPEG_QUALITY: u8 = 80;

/// A frame for viewers.
#[derive(Clone)]
pub struct Shot {
    /// Counts from 1.
    pub number: u64,
    pub jpeg: Bytes,
    made: Instant,
}

/// The newest frame, or why there is none.
#[derive(Clone, Default)]
pub struct Feed(watch::Sender<Option<Result<Shot, String>>>);

impl Feed {
    /// Waits for a live frame other than number `seen`.
    pub async fn after(&self, seen: u64) -> Result<Shot, String> {
        let mut frames = self.0.subscribe();
        let is_news = |shot: &Shot| shot.number != seen && shot.made.elapsed() < FRESH;
        let newest = frames.wait_for(|it| it.as_ref().is_some_and(|it| it.as_ref().map_or(true, is_news))).await;
        let newest = newest.ok().and_then(|it| it.clone()).unwrap_or_else(|| Err("the daemon is ending".into()));
        // The viewer still counts while it works on this frame, or it would miss the next.
        tokio::spawn(async move {
            tokio::time::sleep(2 * FRAME_PERIOD).await;
            drop(frames);
        });
        newest
    }

    /// Keeps the feed up to date for ever, with the frames that `look` gives.
    pub fn run(&self, look: impl Fn() -> Result<Frame, String>) {
        let mut probed: Option<Instant> = None;
        let mut shown = None;
        for number in 1.. {
            let began = Instant::now();
            let watched = self.0.receiver_count() > 0;
            if watched || probed.is_none_or(|probed| probed.elapsed() > PROBE_PERIOD) {
                probed = Some(began);
                match look() {
                    Ok(frame) if watched && shown != Some(frame.exposed_at) => {
                        shown = Some(frame.exposed_at);
                        let shot = jpeg_of(&frame).map(|jpeg| Shot { number, jpeg, made: Instant::now() });
                        self.0.send_replace(Some(shot));
                    }
                    Ok(_) => drop(self.0.send_if_modified(|newest| newest.take_if(|it| it.is_err()).is_some())),
                    Err(why) => drop(self.0.send_replace(Some(Err(why)))),
                }
            }
            std::thread::sleep(FRAME_PERIOD.saturating_sub(began.elapsed()));
        }
    }
}

fn jpeg_of(frame: &Frame) -> Result<Bytes, String> {
    if let Some(jpeg) = &frame.jpeg {
        return Ok(Bytes::from_owner(jpeg.clone()));
    }
    let mut jpeg = Vec::new();
    let encoded = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&*frame.image);
    encoded.map(|()| jpeg.into()).map_err(|cause| format!("the frame could not be encoded: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewer_still_counts_once_it_has_its_frame() {
        let feed = Feed::default();
        feed.0.send_replace(Some(Ok(Shot { number: 1, jpeg: Bytes::new(), made: Instant::now() + 100 * FRESH })));
        // This runtime stands still after the call, so no time passes for the viewer.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        assert_eq!(runtime.block_on(feed.after(0)).unwrap().number, 1);
        assert_eq!(feed.0.receiver_count(), 1);
    }
}
