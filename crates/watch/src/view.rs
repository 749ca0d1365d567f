//! One frame, seen from straight above, with the gantry marked.

use geometry::{Glass, Grid, Point, Rect};
use image::RgbImage;

/// An sRGB pixel.
pub(crate) type Rgb = [u8; 3];

/// What a view holds beyond the camera's picture.
pub(crate) const UNSEEN: Rgb = [0; 3];

/// The largest difference of any channel.
pub(crate) fn difference(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The colour between four pixels, at a place counted from the middle of the first pixel of a raster.
#[inline]
pub(crate) fn blend(pixels: &[Rgb], width: usize, x: f64, y: f64) -> Rgb {
    // Positions are in 256ths of a pixel.
    let (x, y) = ((x * 256.0) as u32, (y * 256.0) as u32);
    let first = (y >> 8) as usize * width + (x >> 8) as usize;
    let Some(&[a, b, .., c, d]) = pixels.get(first..first + width + 2) else { return [0; 3] };
    let mix = |from: u32, to: u32, share: u32| from * (256 - (share & 255)) + to * (share & 255);
    let level = |at: usize| {
        let (upper, lower) = (mix(a[at].into(), b[at].into(), x), mix(c[at].into(), d[at].into(), x));
        ((mix(upper, lower, y) + (1 << 15)) >> 16) as u8
    };
    [level(0), level(1), level(2)]
}

/// The mean of a 3 by 3 lattice round a pixel that is at least `stride` from every edge.
#[inline]
pub(crate) fn mean_of_nine(picture: &RgbImage, [x, y]: [u32; 2], stride: u32) -> Rgb {
    let (row_bytes, step) = (3 * picture.width() as usize, 3 * stride as usize);
    let (mut red, mut green, mut blue) = (0, 0, 0);
    for row in 0..3 {
        let first = (y - stride + row * stride) as usize * row_bytes + 3 * x as usize - step;
        for tap in 0..3 {
            let pixel = &picture.as_raw()[first + tap * step..][..3];
            (red, green, blue) = (red + u32::from(pixel[0]), green + u32::from(pixel[1]), blue + u32::from(pixel[2]));
        }
    }
    [(red / 9) as u8, (green / 9) as u8, (blue / 9) as u8]
}

/// The bed from above at one pixel a millimetre.
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) grid: Grid,
    pub(crate) pixels: Vec<Rgb>,
    /// Where the calibration says that the gantry is.
    pub(crate) shadow: Vec<bool>,
    /// The shadow with a margin, and whatever lies outside the camera's picture.
    pub(crate) covered: Vec<bool>,
}

impl View {
    /// A screenshot whose pixels measure `mm_per_pixel`, with its top left corner at the origin.
    pub fn of_screenshot(picture: &RgbImage, mm_per_pixel: f64) -> Self {
        let (width, height) = picture.dimensions();
        let size = Point::new(f64::from(width), f64::from(height)) * mm_per_pixel;
        let grid = Grid::covering(Rect { min: Point::new(0.0, 0.0), max: size }, 1.0);
        let stride = ((1.0 / mm_per_pixel / 3.0).round() as u32).max(1);
        let count = grid.pixel_count();
        if width.min(height) <= 2 * stride {
            return Self { grid, pixels: vec![[0; 3]; count], shadow: vec![false; count], covered: vec![true; count] };
        }
        let pixel = |index: usize| {
            let at = grid.centre_of(index) * (1.0 / mm_per_pixel);
            let inside = |value: f64, size: u32| (value as u32).clamp(stride, size - 1 - stride);
            mean_of_nine(picture, [inside(at.x, width), inside(at.y, height)], stride)
        };
        Self { grid, pixels: (0..count).map(pixel).collect(), shadow: vec![false; count], covered: vec![false; count] }
    }

    /// Whether the camera can see this point.
    pub fn shows(&self, at: Point<Glass>) -> bool {
        self.grid.index_of(at).is_some_and(|index| !self.covered[index])
    }

    /// The colour at a point, if the camera can see it.
    pub fn colour(&self, at: Point<Glass>) -> Option<Rgb> {
        let flat = self.grid.flat_from_glass(at);
        let (x, y, width) = (flat.x - 0.5, flat.y - 0.5, self.grid.width as usize);
        let inside = x >= 0.0 && y >= 0.0 && x < f64::from(self.grid.width - 1) && y < f64::from(self.grid.height - 1);
        (inside && !self.covered[flat.y as usize * width + flat.x as usize]).then(|| blend(&self.pixels, width, x, y))
    }

    /// Square millimetres that have changed since `earlier`.
    pub fn changed_since(&self, earlier: &Self) -> usize {
        self.changes(earlier).count()
    }

    /// The same, within an area.
    pub fn changed_within(&self, earlier: &Self, area: Rect<Glass>) -> usize {
        self.changes(earlier).filter(|&index| area.contains(self.grid.centre_of(index))).count()
    }

    fn changes<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = usize> + 'a {
        /// Levels of 255. Well above the noise of a pixel that averages nine of the camera's.
        const CHANGED_LEVELS: u8 = 20;
        (0..self.pixels.len().min(earlier.pixels.len())).filter(|&index| {
            let in_both = !self.covered[index] && !earlier.covered[index];
            in_both && difference(self.pixels[index], earlier.pixels[index]) > CHANGED_LEVELS
        })
    }
}

/// The mask with everything within `reach` pixels of it, along either axis or both, set too.
pub(crate) fn widened(mask: &[bool], width: usize, reach: usize) -> Vec<bool> {
    let mut along_rows = mask.to_vec();
    for (wide, row) in along_rows.chunks_mut(width).zip(mask.chunks(width)) {
        for shift in 1..=reach.min(width - 1) {
            merge(&mut wide[shift..], row);
            merge(wide, &row[shift..]);
        }
    }
    let mut both = along_rows.clone();
    for shift in (1..=reach).map(|rows| rows * width).take_while(|&shift| shift < mask.len()) {
        merge(&mut both[shift..], &along_rows);
        merge(&mut both, &along_rows[shift..]);
    }
    both
}

/// Sets in `mask` whatever is set in `other`.
pub(crate) fn merge(mask: &mut [bool], other: &[bool]) {
    mask.iter_mut().zip(other).for_each(|(set, other)| *set |= other);
}

#[cfg(test)]
impl View {
    /// A 240 by 300 mm view of a made-up scene, with no gantry.
    pub(crate) fn painted(paint: impl Fn(Point<Glass>) -> Rgb) -> Self {
        let grid = Grid { origin: Point::new(0.0, 0.0), mm_per_pixel: 1.0, width: 240, height: 300 };
        let pixels = (0..grid.pixel_count()).map(|index| paint(grid.centre_of(index))).collect();
        Self { grid, pixels, shadow: vec![false; grid.pixel_count()], covered: vec![false; grid.pixel_count()] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_grows_a_square_and_does_not_wrap_round_the_edge() {
        let mut mask = vec![false; 25];
        mask[9] = true;
        let set: Vec<usize> = (0..25).filter(|&index| widened(&mask, 5, 1)[index]).collect();
        assert_eq!(set, [3, 4, 8, 9, 13, 14]);
    }
}
