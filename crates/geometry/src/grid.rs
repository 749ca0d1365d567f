//! A raster laid on the glass.

use crate::{Flat, Glass, Point, Rect};

/// Square pixels covering a rectangle of the glass: the shape of a flattened view or of a mask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The top left corner of the first pixel.
    pub origin: Point<Glass>,
    /// The side of a pixel.
    pub mm_per_pixel: f64,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Grid {
    /// The grid that covers `area` with pixels of that size.
    pub fn covering(area: Rect<Glass>, mm_per_pixel: f64) -> Self {
        let pixels = |mm: f64| ((mm / mm_per_pixel).ceil() as u32).max(1);
        Self { origin: area.min, mm_per_pixel, width: pixels(area.size().x), height: pixels(area.size().y) }
    }

    /// How many pixels there are.
    pub fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Where a point of the raster lies on the glass.
    pub fn glass_from_flat(&self, at: Point<Flat>) -> Point<Glass> {
        self.origin + Point::new(at.x, at.y) * self.mm_per_pixel
    }

    /// Where a point of the glass lies in the raster.
    pub fn flat_from_glass(&self, at: Point<Glass>) -> Point<Flat> {
        let offset = (at - self.origin) * (1.0 / self.mm_per_pixel);
        Point::new(offset.x, offset.y)
    }

    /// The middle of the pixel with this row-major index.
    pub fn centre_of(&self, index: usize) -> Point<Glass> {
        let width = self.width as usize;
        self.glass_from_flat(Point::new((index % width) as f64 + 0.5, (index / width) as f64 + 0.5))
    }

    /// The row-major index of the pixel that covers `at`, if one does.
    pub fn index_of(&self, at: Point<Glass>) -> Option<usize> {
        let flat = self.flat_from_glass(at);
        let inside = (0.0..f64::from(self.width)).contains(&flat.x) && (0.0..f64::from(self.height)).contains(&flat.y);
        inside.then(|| flat.y as usize * self.width as usize + flat.x as usize)
    }
}
