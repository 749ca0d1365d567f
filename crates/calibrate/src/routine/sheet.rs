//! The page as a raster, and the gantry's silhouette against it.

use geometry::{Page, Point, Projection};
use rig::Frame;

use super::Result;
use crate::CalibrateError;

/// The ground behind silhouettes. Black, white and metal all differ from it, in any light.
pub const BACKDROP: [u8; 3] = [0, 255, 0];
/// Samples along the page's longer side: under half a millimetre each.
const SAMPLES: f64 = 480.0;
/// The share of the page that the camera must see.
const LEAST_IN_VIEW: f64 = 0.9;
/// The level to which the backdrop's green is scaled, whatever the exposure.
const GREEN: u32 = 200;
/// The distance between colours, at that scale, that tells a part from the backdrop.
const CONTRAST: i32 = 75;

/// The colour of each sample.
pub type Shades = Vec<[u8; 3]>;

/// Square samples covering the page, row by row.
pub struct Sheet {
    pub page: Point<Page>,
    pub columns: usize,
    pub rows: usize,
    step: f64,
    /// The camera pixel that sees each sample.
    pixels: Vec<Option<u32>>,
}

impl Sheet {
    pub fn new(page: Point<Page>, camera: &Projection<Page>, [width, height]: [u32; 2]) -> Result<Self> {
        let step = page.x.max(page.y) / SAMPLES;
        let mut sheet =
            Self { page, columns: (page.x / step) as usize, rows: (page.y / step) as usize, step, pixels: vec![] };
        let pixel = |sample| {
            let at = camera.picture_from_plane(sheet.centre_of(sample));
            let inside = (0.0..width.into()).contains(&at.x) && (0.0..height.into()).contains(&at.y);
            inside.then(|| at.y as u32 * width + at.x as u32)
        };
        sheet.pixels = (0..sheet.columns * sheet.rows).map(pixel).collect();
        let in_view = sheet.pixels.iter().flatten().count() as f64 / sheet.pixels.len() as f64;
        if in_view >= LEAST_IN_VIEW {
            Ok(sheet)
        } else {
            Err(CalibrateError::PageOutOfView { percent: in_view * 100.0 })
        }
    }

    pub fn centre_of(&self, sample: usize) -> Point<Page> {
        Point::new((sample % self.columns) as f64 + 0.5, (sample / self.columns) as f64 + 0.5) * self.step
    }

    /// The sample at a point, unless it is so near the page's edge that it blurs with what is beyond.
    pub fn sample_at(&self, at: Point<Page>) -> Option<usize> {
        const RIM: f64 = 3.0;
        let (column, row) = (at.x / self.step, at.y / self.step);
        let inside = (RIM..self.columns as f64 - RIM).contains(&column) && (RIM..self.rows as f64 - RIM).contains(&row);
        inside.then(|| row as usize * self.columns + column as usize)
    }

    /// The page in a frame, with the exposure taken out. What the camera cannot see is black.
    pub fn shades(&self, frame: &Frame) -> Shades {
        let (pixels, _) = frame.image.as_raw().as_chunks::<3>();
        let shade =
            |pixel: &Option<u32>| pixel.and_then(|pixel| pixels.get(pixel as usize)).copied().unwrap_or_default();
        let mut shades: Shades = self.pixels.iter().map(shade).collect();
        let green = u32::from(usual(&shades)[1]).max(1);
        let scaled: [u8; 256] = std::array::from_fn(|level| (level as u32 * GREEN / green).min(255) as u8);
        shades.as_flattened_mut().iter_mut().for_each(|level| *level = scaled[usize::from(*level)]);
        shades
    }
}

/// The median colour: the backdrop's, as long as most of the page is clear.
pub fn usual(shades: &[[u8; 3]]) -> [u8; 3] {
    median(shades.iter().step_by(97).copied(), &mut Vec::new())
}

/// The median of each channel. `scratch` spares an allocation.
pub fn median(shades: impl Iterator<Item = [u8; 3]> + Clone, scratch: &mut Vec<u8>) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        scratch.clear();
        scratch.extend(shades.clone().map(|shade| shade[channel]));
        let middle = scratch.len() / 2;
        if scratch.is_empty() { 0 } else { *scratch.select_nth_unstable(middle).1 }
    })
}

/// The squared distance between two colours.
pub fn unlikeness(a: [u8; 3], b: [u8; 3]) -> i32 {
    (0..3).map(|channel| (i32::from(a[channel]) - i32::from(b[channel])).pow(2)).sum()
}

pub fn differ(a: [u8; 3], b: [u8; 3]) -> bool {
    unlikeness(a, b) > CONTRAST * CONTRAST
}

/// Whether a frame shows the backdrop, and not an earlier pattern in black and grey.
pub fn shows_backdrop(shades: &Shades) -> bool {
    let [red, green, blue] = usual(shades);
    green.saturating_sub(red.min(blue)) > 50
}
