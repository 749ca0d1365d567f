//! How soon Stop turns the motors off, and how much memory the daemon takes, while it is as busy as it can be made.
//!
//! `cargo bench -p tubebot --bench load`. It runs `serve --sim` in real time on loopback, for about a minute.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/serve/client.rs"]
mod client;

use std::io::Read;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use client::Server;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use serde_json::json;

const READING_VIEWERS: usize = 13;
const STALLED_VIEWERS: usize = 7;
const STOPS: usize = 30;
/// The load ends by then even if the benchmark fails.
const LONGEST_LOAD: Duration = Duration::from_secs(240);
const STOP_TARGET: Duration = Duration::from_millis(100);
const MEMORY_TARGET_MB: u64 = 400;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(Server::command(folder.path(), &["--sim", "--pace", "1"]));
    let (photo, board) = (largest_photo(&server), hard_board());
    let (began, done) = (Instant::now(), AtomicBool::new(false));
    let busy = || !done.load(Relaxed) && began.elapsed() < LONGEST_LOAD;
    let [video_bytes, readings, searches] = [(); 3].map(|()| AtomicU64::new(0));
    let view = || server.open("GET /api/camera.mjpg", &[&server.authorization()]);
    let _stalled: Vec<_> = (0..STALLED_VIEWERS).map(|_| view()).collect();

    let mut delays: Vec<Duration> = std::thread::scope(|scope| {
        for _ in 0..READING_VIEWERS {
            scope.spawn(|| {
                let (mut video, mut buffer) = (view(), vec![0; 1 << 16]);
                while busy() {
                    video_bytes.fetch_add(video.read(&mut buffer).unwrap() as u64, Relaxed);
                }
            });
        }
        let reading = ("POST /api/read", &photo, &readings);
        for (route, body, count) in [reading, reading, reading, ("POST /api/plan", &board, &searches)] {
            let server = &server;
            scope.spawn(move || {
                while busy() {
                    count.fetch_add(u64::from(server.ask(route, body).status != 429), Relaxed);
                    std::thread::sleep(Duration::from_millis(fastrand::u64(50..250)));
                }
            });
        }
        let delays = (0..STOPS).map(|_| time_a_stop(&server)).collect();
        done.store(true, Relaxed);
        delays
    });

    delays.sort_unstable();
    let (worst, memory) = (delays[STOPS - 1], peak_megabytes(&server));
    println!(
        "load: {READING_VIEWERS} viewers took {} MB of video, {STALLED_VIEWERS} never read; {} uploads of {:.1} MB and {} searches in {:.0?}",
        video_bytes.load(Relaxed) / 1_000_000,
        readings.load(Relaxed),
        photo.len() as f64 / 1e6,
        searches.load(Relaxed),
        began.elapsed(),
    );
    println!("from Stop to coils off, {STOPS} times: median {:.1?}, worst {worst:.1?}", delays[STOPS / 2]);
    println!("peak memory: {memory} MB");
    assert!(worst < STOP_TARGET && memory < MEMORY_TARGET_MB, "over {STOP_TARGET:?} or {MEMORY_TARGET_MB} MB");
}

/// From before connecting to send Stop, until the simulator reports that the coils have no power.
fn time_a_stop(server: &Server) -> Duration {
    server.ok("POST /api/solve", "");
    server.until("GET /api/sim", |truth| truth["coils_on"] == true);
    std::thread::sleep(Duration::from_millis(fastrand::u64(100..1500)));
    server.until("GET /api/sim", |truth| truth["coils_on"] == true);
    let pressed = Instant::now();
    server.ok("POST /api/stop", "");
    server.until("GET /api/sim", |truth| truth["coils_on"] == false);
    let delay = pressed.elapsed();
    server.until_state("idle");
    delay
}

/// The camera's view at the most pixels that the daemon takes, with enough grain to be a large file.
fn largest_photo(server: &Server) -> Vec<u8> {
    let view = vision::decode(&server.ask("GET /api/camera.jpg", "").body).unwrap();
    let mut photo = imageops::resize(&view, 4800, 3600, FilterType::Triangle);
    photo.iter_mut().for_each(|level| *level = level.saturating_add(fastrand::u8(..12)));
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 95).encode_image(&photo).unwrap();
    jpeg
}

/// A board whose search runs until it is out of time or memory.
fn hard_board() -> Vec<u8> {
    const COLOURS: usize = 40;
    const CAPACITY: usize = 8;
    let mut cells: Vec<usize> = (0..COLOURS * CAPACITY).map(|cell| cell % COLOURS).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut cells);
    let tubes: Vec<&[usize]> = cells.chunks(CAPACITY).chain([&[][..]; 5]).collect();
    json!({"tubes": tubes}).to_string().into_bytes()
}

fn peak_megabytes(server: &Server) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    kibibytes.unwrap() * 1024 / 1_000_000
}
