//! Which way edges run, whatever their colour, sign or contrast.

use image::RgbImage;

/// The edge at one pixel, as its doubled angle. Directions can then be averaged, and clutter averages to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edge {
    /// 1 on a clear upright edge, -1 on a level one.
    pub upright: f32,
    /// 1 on a clear edge that rises to the right, -1 on one that falls.
    pub slant: f32,
    /// The gradient, in levels a pixel.
    pub strength: f32,
}

impl Edge {
    /// From 0 where there is no edge to 1 on a clear one.
    pub fn clarity(self) -> f32 {
        (self.upright * self.upright + self.slant * self.slant).sqrt()
    }

    /// From 1 for two clear edges that run alike to -1 for two that cross.
    pub fn agreement(self, other: Self) -> f32 {
        self.upright * other.upright + self.slant * other.slant
    }
}

/// The colour structure tensor of a picture, normalised so that a faint outline counts like a bold one.
pub struct EdgeField {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// [`Edge::upright`], row-major.
    pub upright: Vec<f32>,
    /// [`Edge::slant`], row-major.
    pub slant: Vec<f32>,
    energy: Vec<f32>,
}

impl EdgeField {
    /// The field of a picture. `faintest` is given the gradient of its plain parts, and answers with the gradient at
    /// which an edge is half clear.
    pub fn new(picture: &RgbImage, faintest: impl FnOnce(&Self) -> f32) -> Self {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let [mut upright, mut slant, mut energy] = [(); 3].map(|()| vec![0.0; width * height]);
        if width >= 3 && height >= 3 {
            let mut plane = vec![0.0_f32; width * height];
            for channel in 0..3 {
                plane.iter_mut().zip(picture.as_chunks::<3>().0).for_each(|(to, from)| *to = from[channel].into());
                add_tensor(&plane, width, [&mut upright, &mut slant, &mut energy]);
            }
            [&mut upright, &mut slant, &mut energy].into_iter().for_each(|sums| smooth(sums, &mut plane, width));
        }
        let mut field = Self { width, height, upright, slant, energy };
        let floor = faintest(&field).powi(2).max(f32::EPSILON);
        for ((upright, slant), energy) in field.upright.iter_mut().zip(&mut field.slant).zip(&field.energy) {
            let scale = 1.0 / (energy + floor);
            (*upright, *slant) = (*upright * scale, *slant * scale);
        }
        field
    }

    /// The edge at a pixel; none outside the picture.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> Edge {
        if x as usize >= self.width || y as usize >= self.height {
            return Edge::default();
        }
        let index = y as usize * self.width + x as usize;
        Edge { upright: self.upright[index], slant: self.slant[index], strength: self.energy[index].sqrt() }
    }
}

/// Adds one channel's share, from Sobel gradients.
fn add_tensor(plane: &[f32], width: usize, [upright, slant, energy]: [&mut [f32]; 3]) {
    /// Sobel's gain is 8, and there are three channels.
    const SCALE: f32 = 1.0 / (64.0 * 3.0);
    let inner = width - 2;
    for y in 1..plane.len() / width - 1 {
        let row = |dy: usize, dx: usize| &plane[(y + dy - 1) * width + dx..][..inner];
        let (a, b, c, d, e) = (row(0, 0), row(0, 1), row(0, 2), row(1, 0), row(1, 2));
        let (f, g, h) = (row(2, 0), row(2, 1), row(2, 2));
        let at = y * width + 1;
        let (upright, slant, energy) =
            (&mut upright[at..][..inner], &mut slant[at..][..inner], &mut energy[at..][..inner]);
        for x in 0..inner {
            let across = c[x] + 2.0 * e[x] + h[x] - a[x] - 2.0 * d[x] - f[x];
            let down = f[x] + 2.0 * g[x] + h[x] - a[x] - 2.0 * b[x] - c[x];
            upright[x] += (across * across - down * down) * SCALE;
            slant[x] += 2.0 * across * down * SCALE;
            energy[x] += (across * across + down * down) * SCALE;
        }
    }
}

/// A 1-2-1 blur each way, which joins the two sides of a thin line into one ridge.
fn smooth(plane: &mut [f32], spare: &mut [f32], width: usize) {
    let pass = |from: &[f32], to: &mut [f32], step: usize| {
        to[..step].fill(0.0);
        to[from.len() - step..].fill(0.0);
        for (((to, a), b), c) in to[step..].iter_mut().zip(from).zip(&from[step..]).zip(&from[2 * step..]) {
            *to = 0.25 * (a + c) + 0.5 * b;
        }
    };
    pass(plane, spare, 1);
    pass(spare, plane, width);
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn faint_and_bold_edges_of_either_sign_agree() {
        let step = |left: u8, right: u8| {
            let picture = RgbImage::from_fn(12, 12, |x, _| Rgb([if x < 6 { left } else { right }; 3]));
            EdgeField::new(&picture, |_| 1.0)
        };
        assert!(step(20, 36).at(6, 6).agreement(step(250, 0).at(6, 6)) > 0.9);
        assert_eq!(step(20, 36).at(2, 6), Edge::default());
        assert_eq!(step(20, 36).at(-1, 40), Edge::default());
    }
}
