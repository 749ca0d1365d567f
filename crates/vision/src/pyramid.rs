//! Sampling a picture through a perspective map, at any scale.

use geometry::{Flat, Homography, Picture, Point, Rect};
use image::RgbImage;

/// Halving stops at this many pixels on the short side.
const SMALLEST_SIDE: u32 = 64;

/// A picture and its halvings, so that a small view of it averages pixels instead of skipping them.
pub struct Pyramid<'a> {
    full: &'a RgbImage,
    halves: Vec<RgbImage>,
}

/// A raster laid over a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where each point of the raster lies in the picture.
    pub map: Homography<Flat, Picture>,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl View {
    /// The part of this view inside `area`, enlarged `zoom` times.
    pub fn part(&self, area: Rect<Flat>, zoom: f64) -> Self {
        let (step, size) = (1.0 / zoom, area.size() * zoom);
        let inner =
            Homography::<Flat, Flat>::from_rows([[step, 0.0, area.min.x], [0.0, step, area.min.y], [0., 0., 1.]]);
        Self { map: inner.then(&self.map), width: (size.x as u32).max(1), height: (size.y as u32).max(1) }
    }

    /// The whole raster.
    pub fn area(&self) -> Rect<Flat> {
        Rect { min: Point::new(0.0, 0.0), max: Point::new(self.width.into(), self.height.into()) }
    }

    /// The same view after a quarter turn.
    pub fn turned(&self) -> Self {
        let turn = Homography::<Flat, Flat>::from_rows([[0., 1., 0.], [-1., 0., self.height.into()], [0., 0., 1.]]);
        Self { map: turn.then(&self.map), width: self.height, height: self.width }
    }

    /// How many pixels of the picture one pixel in the middle of the view spans.
    pub fn step(&self) -> f64 {
        let middle = self.area().centre();
        self.map.apply(middle).distance(self.map.apply(middle + Point::new(1.0, 0.0)))
    }
}

impl<'a> Pyramid<'a> {
    /// Halves `full` until it is small.
    pub fn new(full: &'a RgbImage) -> Self {
        let mut halves: Vec<RgbImage> = Vec::new();
        loop {
            let last = halves.last().unwrap_or(full);
            if last.width().min(last.height()) < 2 * SMALLEST_SIDE {
                return Self { full, halves };
            }
            halves.push(halved(last));
        }
    }

    /// The picture itself.
    pub fn full(&self) -> &RgbImage {
        self.full
    }

    /// The picture after up to `halvings` halvings, and how many times smaller that is.
    pub(crate) fn level(&self, halvings: usize) -> (&RgbImage, f64) {
        match halvings.min(self.halves.len()) {
            0 => (self.full, 1.0),
            level => (&self.halves[level - 1], f64::from(1 << level)),
        }
    }

    /// The pixels of a view. Beyond the picture, its border is repeated.
    pub fn render(&self, view: &View) -> RgbImage {
        /// Bilinear sampling starts to skip pixels at steps longer than this.
        const LONGEST_STEP: f64 = 1.7;
        let (source, shrink) = self.level((view.step() / LONGEST_STEP).log2().ceil().max(0.0) as usize);
        let mut out = RgbImage::new(view.width, view.height);
        let (width, height) = (source.width() as usize, source.height() as usize);
        if width < 2 || height < 2 {
            return out;
        }
        let rows = view.map.rows().map(|row| row.map(|entry| entry as f32));
        let (pixels, _) = source.as_raw().as_chunks::<3>();
        // Positions are in 1/256 pixel, so that the blend is done in integers.
        let fixed =
            |at: f32, size: usize| ((at - 128.0) as i32).clamp(0, (size as i32 - 1).saturating_mul(256) - 1) as u32;
        let mut places = vec![[0; 2]; view.width as usize];
        for (y, line) in out.chunks_exact_mut(3 * view.width as usize).enumerate() {
            let start = rows.map(|row| row[0] * 0.5 + row[1] * (y as f32 + 0.5) + row[2]);
            // Apart from the blend, this loop is free to use vector instructions.
            for (x, place) in (0_i32..).zip(&mut places) {
                let along = |axis: usize| start[axis] + rows[axis][0] * x as f32;
                let scale = 256.0 / (along(2) * shrink as f32);
                *place = [fixed(along(0) * scale, width), fixed(along(1) * scale, height)];
            }
            for (&[u, v], pixel) in places.iter().zip(line.as_chunks_mut::<3>().0) {
                let at = (v >> 8) as usize * width + (u >> 8) as usize;
                // Each channel has 16 bits of one integer, so one product blends all three.
                let spread =
                    |[red, green, blue]: [u8; 3]| u64::from(red) | u64::from(green) << 16 | u64::from(blue) << 32;
                let blend =
                    |a: u64, b: u64, share: u32| a * u64::from(256 - (share & 255)) + b * u64::from(share & 255);
                let across = |pair: &[[u8; 3]]| blend(spread(pair[0]), spread(pair[1]), u);
                let (upper, lower) = (across(&pixels[at..at + 2]), across(&pixels[at + width..at + width + 2]));
                *pixel = [0, 16, 32].map(|shift| {
                    ((blend(upper >> shift & 0xffff, lower >> shift & 0xffff, v) + (1 << 15)) >> 16) as u8
                });
            }
        }
        out
    }
}

fn halved(picture: &RgbImage) -> RgbImage {
    let mut half = RgbImage::new(picture.width() / 2, picture.height() / 2);
    let (stride, half_stride) = (3 * picture.width() as usize, 3 * half.width() as usize);
    for (line, two) in half.chunks_exact_mut(half_stride).zip(picture.chunks_exact(2 * stride)) {
        let (upper, lower) = (two[..stride].as_chunks::<6>().0, two[stride..].as_chunks::<6>().0);
        for ((pixel, a), b) in line.as_chunks_mut::<3>().0.iter_mut().zip(upper).zip(lower) {
            *pixel = [0, 1, 2].map(|c| ((a[c] as u16 + a[c + 3] as u16 + b[c] as u16 + b[c + 3] as u16 + 2) / 4) as u8);
        }
    }
    half
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn whole(picture: &RgbImage) -> View {
        View { map: Homography::identity(), width: picture.width(), height: picture.height() }
    }

    #[test]
    fn a_turned_view_is_the_turned_picture() {
        let picture = RgbImage::from_fn(9, 5, |x, y| Rgb([x as u8 * 20, y as u8 * 40, 7]));
        assert_eq!(Pyramid::new(&picture).render(&whole(&picture).turned()), image::imageops::rotate90(&picture));
    }

    #[test]
    fn fine_stripes_shrink_to_their_mean() {
        let picture = RgbImage::from_fn(600, 600, |x, _| Rgb([if x % 2 == 0 { 200 } else { 0 }; 3]));
        let view = whole(&picture).part(whole(&picture).area(), 0.21);
        assert!(Pyramid::new(&picture).render(&view).pixels().all(|pixel| pixel[0] == 100));
    }
}
