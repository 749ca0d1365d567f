//! Readings and searches that need no rig. They are done one at a time, which bounds their memory.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use image::{ImageDecoder, ImageReader};
use puzzle::{Limits, ParseOptions, Puzzle, Travel, Verdict};
use reader::ReadError;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::Refusal;
use crate::commands::solve;

/// Requests that may be arriving, waiting or in hand.
const PLACES: usize = 3;
/// A 17-megapixel photo. Decoding it takes up to four times this, for a progressive JPEG.
const MOST_PIXEL_BYTES: u64 = 52_000_000;
const SEARCH_BYTES: usize = 128_000_000;
const SEARCH_TIME: Duration = Duration::from_secs(10);

/// From a request's body to its answer. The flag is set when the answer is no longer wanted.
pub type Work = fn(&[u8], Arc<AtomicBool>) -> Result<Value, Refusal>;

/// One thread and its queue. Being one thread, it also reuses one heap.
pub struct Desk {
    places: Arc<Semaphore>,
    queue: mpsc::Sender<Box<dyn FnOnce() + Send>>,
}

/// A place in the queue, taken before the request's body is read.
pub struct Place<'a> {
    desk: &'a Desk,
    permit: OwnedSemaphorePermit,
}

/// Calls off the work when its asker goes away.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Desk {
    pub fn open() -> Self {
        let (queue, tasks) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        // A task that panics drops its reply, which its asker is told of.
        std::thread::spawn(move || tasks.iter().for_each(|task| drop(catch_unwind(AssertUnwindSafe(task)))));
        Self { places: Arc::new(Semaphore::new(PLACES)), queue }
    }

    /// A place, unless all are taken.
    pub fn place(&self) -> Option<Place<'_>> {
        Some(Place { desk: self, permit: self.places.clone().try_acquire_owned().ok()? })
    }
}

impl Place<'_> {
    /// Does `work` on `input` when its turn comes.
    pub async fn submit(self, work: Work, input: Vec<u8>) -> Result<Value, Refusal> {
        let (reply, answer) = oneshot::channel();
        let guard = CancelOnDrop(Arc::default());
        let (cancel, permit) = (guard.0.clone(), self.permit);
        let _ = self.desk.queue.send(Box::new(move || {
            if !cancel.load(Ordering::Relaxed) {
                let result = work(&input, cancel);
                drop((input, permit));
                let _ = reply.send(result);
            }
        }));
        answer.await.unwrap_or_else(|_| Err(Refusal::Failed("this input met a bug: please report it".into())))
    }
}

/// Reads a picture. Unlike `tubebot read` it gives a doubtful board too, for the owner to settle.
pub fn read(bytes: &[u8], _cancel: Arc<AtomicBool>) -> Result<Value, Refusal> {
    refuse_if_huge(bytes)?;
    let picture = vision::decode(bytes).map_err(|error| Refusal::Invalid(error.to_string()))?;
    let (reading, doubtful) = match reader::read(&picture) {
        Ok(reading) => (reading, Vec::new()),
        Err(ReadError::Doubt { best, cells }) => (*best, cells),
        Err(error) => return Err(Refusal::Invalid(error.to_string())),
    };
    let colours: Vec<_> = reading.colours.iter().map(|colour| (&colour.name, colour.srgb)).collect();
    let doubtful: Vec<_> = doubtful
        .iter()
        .map(|cell| json!({"tube": cell.tube + 1, "level": cell.level + 1, "cause": cell.cause.to_string()}))
        .collect();
    Ok(json!({"board": reading.puzzle(), "colours": colours, "doubtful": doubtful}))
}

/// Looks at the header only. What has no sound header is left for the decoder to name.
fn refuse_if_huge(bytes: &[u8]) -> Result<(), Refusal> {
    let header = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok().and_then(|mut reader| {
        reader.no_limits();
        reader.into_decoder().ok()
    });
    let Some(header) = header else { return Ok(()) };
    let (width, height) = header.dimensions();
    // Grey pixels become RGB.
    let pixel_bytes = u64::from(header.color_type().bytes_per_pixel().max(3));
    if u64::from(width) * u64::from(height) > MOST_PIXEL_BYTES / pixel_bytes {
        let most = MOST_PIXEL_BYTES / pixel_bytes / 1_000_000;
        return Err(Refusal::Invalid(format!(
            "the picture is {width} x {height} pixels, over the daemon's limit of {most} megapixels: scale it down"
        )));
    }
    Ok(())
}

/// Solves a board, as `tubebot solve --json` does, and adds the board with all that can be inferred and each pour's size.
pub fn plan(bytes: &[u8], cancel: Arc<AtomicBool>) -> Result<Value, Refusal> {
    let mut puzzle =
        Puzzle::parse(bytes, &ParseOptions::default()).map_err(|error| Refusal::Invalid(error.to_string()))?;
    puzzle.board.infer_hidden();
    let limits = Limits { time: SEARCH_TIME, memory_bytes: SEARCH_BYTES, effort: None, cancel: Some(cancel) };
    let travel = puzzle.centers.as_deref().map(Travel::between_centers);
    let verdict = puzzle::solve(&puzzle.board, travel.as_ref(), &limits)
        .map_err(|error| Refusal::Invalid(error.naming(&puzzle.names)))?;
    let mut answer = json!(solve::answer(&puzzle, &verdict));
    answer["board"] = json!(puzzle);
    answer["amounts"] = match verdict {
        Verdict::Solved { pours, .. } | Verdict::Hidden { pours } => {
            pours.into_iter().map(|pour| puzzle.board.pour(pour)).collect()
        }
        _ => json!([]),
    };
    Ok(answer)
}
