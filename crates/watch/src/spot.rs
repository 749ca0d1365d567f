//! The colour of a small area of the picture.

use geometry::{Picture, Point};
use image::RgbImage;

/// Points along each side of the lattice that is sampled.
const SIDE: usize = 7;

/// A parallelogram of the picture, sampled so that a highlight or a symbol on it does not shift its colour.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Its middle.
    pub centre: Point<Picture>,
    /// From its middle to the middles of two neighbouring sides.
    pub reach: [Point<Picture>; 2],
}

impl Spot {
    /// Its median sRGB colour, unless it runs off the picture.
    pub fn colour(&self, picture: &RgbImage) -> Option<[u8; 3]> {
        let mut channels = [[0; SIDE * SIDE]; 3];
        let share = |step: usize| 2.0 * step as f64 / (SIDE - 1) as f64 - 1.0;
        for index in 0..SIDE * SIDE {
            let at = self.centre + self.reach[0] * share(index % SIDE) + self.reach[1] * share(index / SIDE);
            let pixel = picture.get_pixel_checked(at.x as u32, at.y as u32).filter(|_| at.x >= 0.0 && at.y >= 0.0)?;
            channels.iter_mut().zip(pixel.0).for_each(|(levels, level)| levels[index] = level);
        }
        Some(channels.map(|mut levels| *levels.select_nth_unstable(SIDE * SIDE / 2).1))
    }
}
