//! Buttons that the owner has pointed out. One is tapped only while it looks as it did then.

use std::io;
use std::path::{Path, PathBuf};

use calibrate::Calibration;
use geometry::{Glass, Picture, Point};
use image::RgbImage;
use rig::Frame;
use serde::{Deserialize, Serialize};

use crate::view::Rgb;
use crate::{Eye, Pose, Screen};

const FILE: &str = "buttons.json";
const VERSION: u32 = 1;
/// Bytes. Two buttons take about 12 kB.
const LARGEST_FILE: u64 = 1 << 20;
/// Samples along each side of a look, and millimetres between them: 10 mm square, about the smallest button.
const SIDE: i32 = 20;
const PITCH: f64 = 0.5;
/// Samples by which the screen's place may be off.
const SEARCH: i32 = 10;
/// Levels of 255, as a standard deviation. A plainer spot could be anything.
const LEAST_DETAIL: f32 = 8.0;
/// The correlation of a button with itself under other light stays above this; other words on it fall below.
const LEAST_CORRELATION: f32 = 0.88;
/// The change of contrast, and of any channel's mean in levels, that light can explain. A dialog dims by more.
const LIGHT: (std::ops::RangeInclusive<f32>, f32) = (0.6..=1.6, 45.0);

/// Why a button cannot be learnt, stored or loaded.
#[derive(Debug, thiserror::Error)]
pub enum ButtonError {
    /// The tablet's edges were not found.
    #[error("the tablet's screen is not in view: lay the tablet in the rig, and move the gantry off it")]
    NoScreen,
    /// The point is beside the screen.
    #[error("that point is not on the tablet's screen")]
    OffScreen,
    /// Nothing there could be recognised later.
    #[error("that spot is blank: point at the button's words or symbol")]
    Blank,
    /// The stored buttons cannot be read or written.
    #[error("{}: {why}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        why: String,
    },
}

/// A place on the screen and how it looked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    /// Millimetres from the screen's middle, so that it holds wherever the tablet is laid.
    offset_mm: [f64; 2],
    look: Vec<Rgb>,
}

impl Button {
    /// Learns the button at a point of a frame in which the gantry is off the screen.
    pub fn learn(frame: &Frame, calibration: &Calibration, at: Point<Picture>) -> Result<Self, ButtonError> {
        let eye = Eye::new(calibration);
        let screen = eye.find_screen(&eye.view(&frame.image, None)).ok_or(ButtonError::NoScreen)?;
        Self::learn_on(&eye, &frame.image, &screen, calibration.glass_from_picture(at))
    }

    /// Learns the button at a point of a screen that has already been found.
    pub fn learn_on(eye: &Eye, picture: &RgbImage, screen: &Screen, at: Point<Glass>) -> Result<Self, ButtonError> {
        let pose = Pose { origin: at, ..screen.pose };
        let look = sample(eye, picture, pose, SIDE).filter(|_| screen.contains(at)).ok_or(ButtonError::OffScreen)?;
        if Levels::of(look.iter().copied()).spread < LEAST_DETAIL {
            return Err(ButtonError::Blank);
        }
        Ok(Self { offset_mm: screen.pose.locate(at), look })
    }

    /// Where the button is, if it is showing. The tablet may lie either way round.
    pub fn find(&self, eye: &Eye, picture: &RgbImage, screen: &Screen) -> Option<Point<Glass>> {
        let known = Levels::of(self.look.iter().copied());
        let wide = SIDE + 2 * SEARCH;
        let mut best = (LEAST_CORRELATION, None);
        for way in [screen.pose, screen.pose.flipped()] {
            let pose = Pose { origin: way.place(self.offset_mm), ..way };
            let Some(around) = sample(eye, picture, pose, wide) else { continue };
            for (left, top) in (0..=2 * SEARCH).flat_map(|x| (0..=2 * SEARCH).map(move |y| (x, y))) {
                let window = (0..SIDE * SIDE).map(|at| around[((top + at / SIDE) * wide + left + at % SIDE) as usize]);
                let likeness = known.likeness(&Levels::of(window));
                if likeness > best.0 {
                    best = (likeness, Some(pose.place([left, top].map(|shift| f64::from(shift - SEARCH) * PITCH))));
                }
            }
        }
        best.1
    }
}

fn sample(eye: &Eye, picture: &RgbImage, pose: Pose, side: i32) -> Option<Vec<Rgb>> {
    let mm = |step: i32| (f64::from(step) - f64::from(side - 1) / 2.0) * PITCH;
    (0..side * side).map(|at| eye.colour(picture, pose.place([mm(at % side), mm(at / side)]))).collect()
}

/// A look, split into what light changes and what it does not.
struct Levels {
    mean: [f32; 3],
    spread: f32,
    detail: Vec<f32>,
}

impl Levels {
    fn of(colours: impl Iterator<Item = Rgb> + Clone) -> Self {
        let count = colours.clone().count().max(1) as f32;
        let mean = [0, 1, 2].map(|channel| colours.clone().map(|rgb| f32::from(rgb[channel])).sum::<f32>() / count);
        let detail: Vec<f32> = colours.flat_map(|rgb| [0, 1, 2].map(|at| f32::from(rgb[at]) - mean[at])).collect();
        Self { mean, spread: (detail.iter().map(|level| level * level).sum::<f32>() / (3.0 * count)).sqrt(), detail }
    }

    /// The correlation of two looks, or 0 if they differ by more than light can explain.
    fn likeness(&self, other: &Self) -> f32 {
        let same_colour = self.mean.iter().zip(other.mean).all(|(a, b)| (a - b).abs() <= LIGHT.1);
        if !same_colour || !LIGHT.0.contains(&(other.spread / self.spread)) || self.detail.len() != other.detail.len() {
            return 0.0;
        }
        let product: f32 = self.detail.iter().zip(&other.detail).map(|(a, b)| a * b).sum();
        product / (self.detail.len() as f32 * self.spread * other.spread)
    }
}

/// The buttons kept in a state folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buttons {
    /// Starts the level again.
    pub restart: Option<Button>,
    /// Leaves the win screen for the next level.
    pub next: Option<Button>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(flatten)]
    buttons: T,
}

impl Buttons {
    /// The stored buttons: none if nothing has been pointed out yet.
    pub fn load(state_dir: &Path) -> Result<Self, ButtonError> {
        let path = state_dir.join(FILE);
        let failed = |why: String| ButtonError::File { path: path.clone(), why };
        let text = match std::fs::metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Ok(file) if file.len() > LARGEST_FILE => {
                return Err(failed("it is too large to be a list of buttons".into()));
            }
            _ => std::fs::read_to_string(&path).map_err(|error| failed(error.to_string()))?,
        };
        let damaged = |error| failed(format!("it is damaged ({error}); remove it and point the buttons out again"));
        let stored: Stored<serde_json::Value> =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
        if stored.version > VERSION {
            return Err(failed(format!("it is in format {}, from a later release: upgrade Tubebot", stored.version)));
        }
        serde_json::from_value(stored.buttons).map_err(damaged)
    }

    /// Stores the buttons, whole or not at all.
    pub fn save(&self, state_dir: &Path) -> Result<(), ButtonError> {
        let path = state_dir.join(FILE);
        let text = serde_json::json!(Stored { version: VERSION, buttons: self }).to_string();
        std::fs::create_dir_all(state_dir)
            .and_then(|()| rig::write_atomically(&path, text.as_bytes()))
            .map_err(|error| ButtonError::File { path, why: error.to_string() })
    }
}
