//! A camera's view of a plane: radial distortion, then perspective.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::{Homography, Picture, Pinhole, Point};

/// Radial distortion: a pixel at `r` radii from the centre belongs `1 + k1 r² + k2 r⁴` times as far out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    /// The pixel about which the picture bends.
    pub centre: Point<Picture>,
    /// The unit of `r`, in pixels: half of the picture's diagonal.
    pub radius: f64,
    /// Positive for barrel distortion.
    pub k1: f64,
    /// The correction to `k1` towards the corners.
    pub k2: f64,
}

impl Lens {
    /// The lens that bends nothing, for a picture of this width and height.
    pub fn perfect(size: Point<Picture>) -> Self {
        Self { centre: size * 0.5, radius: size.length() / 2.0, k1: 0.0, k2: 0.0 }
    }

    /// Where a pixel would be without distortion.
    #[inline]
    pub fn straighten(&self, at: Point<Picture>) -> Point<Pinhole> {
        let offset = (at - self.centre) * (1.0 / self.radius);
        Point::new(offset.x, offset.y) * self.stretch(offset.dot(offset))
    }

    /// The pixel that shows a point: the inverse of [`Self::straighten`].
    #[inline]
    pub fn bend(&self, at: Point<Pinhole>) -> Point<Picture> {
        /// Newton's method doubles its digits each time, and starts within a fifth.
        const ROUNDS: usize = 4;
        let wanted = at.dot(at);
        let mut shrink = 1.0 / self.stretch(wanted);
        for _ in 0..ROUNDS {
            let squared = wanted * shrink * shrink;
            let slope = if squared < 1.0 { self.slope(squared) } else { self.stretch(1.0) };
            shrink -= (shrink * self.stretch(squared) - 1.0) / slope;
        }
        self.centre + Point::new(at.x, at.y) * (shrink * self.radius)
    }

    /// Whether no two pixels see the same point, as with any real lens.
    pub fn is_one_to_one(&self) -> bool {
        self.radius > 0.0 && (0..=20).all(|step| self.slope(f64::from(step) / 20.0) > 0.2)
    }

    /// Held constant past the picture's corners, where the polynomial would fold far points back into view.
    #[inline]
    fn stretch(&self, radius_squared: f64) -> f64 {
        let squared = radius_squared.min(1.0);
        1.0 + squared * (self.k1 + squared * self.k2)
    }

    #[inline]
    fn slope(&self, radius_squared: f64) -> f64 {
        1.0 + radius_squared * (3.0 * self.k1 + 5.0 * radius_squared * self.k2)
    }
}

/// The map between a camera's pixels and a plane in frame `F`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored<F>", into = "Stored<F>", bound = "F: Copy")]
pub struct Projection<F: Copy> {
    lens: Lens,
    plane_from_pinhole: Homography<Pinhole, F>,
    pinhole_from_plane: Homography<F, Pinhole>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Stored<F> {
    lens: Lens,
    perspective: Homography<Pinhole, F>,
}

impl<F: Copy> From<Projection<F>> for Stored<F> {
    fn from(projection: Projection<F>) -> Self {
        Self { lens: projection.lens, perspective: projection.plane_from_pinhole }
    }
}

impl<F: Copy> TryFrom<Stored<F>> for Projection<F> {
    type Error = &'static str;
    fn try_from(stored: Stored<F>) -> Result<Self, Self::Error> {
        Self::new(stored.lens, stored.perspective).ok_or("the camera's map folds or squashes the picture")
    }
}

impl<F: Copy> Projection<F> {
    /// The map through this lens and perspective, unless it cannot be inverted.
    pub fn new(lens: Lens, plane_from_pinhole: Homography<Pinhole, F>) -> Option<Self> {
        let pinhole_from_plane = plane_from_pinhole.inverse()?;
        lens.is_one_to_one().then_some(Self { lens, plane_from_pinhole, pinhole_from_plane })
    }

    /// The distortion.
    pub fn lens(&self) -> Lens {
        self.lens
    }

    /// The point of the plane that a pixel sees.
    #[inline]
    pub fn plane_from_picture(&self, at: Point<Picture>) -> Point<F> {
        self.plane_from_pinhole.apply(self.lens.straighten(at))
    }

    /// The pixel that shows a point of the plane.
    #[inline]
    pub fn picture_from_plane(&self, at: Point<F>) -> Point<Picture> {
        self.lens.bend(self.pinhole_from_plane.apply(at))
    }

    /// The same view, with the plane described in another frame.
    pub fn then<G: Copy>(&self, next: &Homography<F, G>) -> Option<Projection<G>> {
        Projection::new(self.lens, self.plane_from_pinhole.then(next))
    }

    /// The least-squares map through a few dozen pairs spread over a picture of this width and height.
    ///
    /// Terms that the pairs do not pin down stay near zero, so that the map holds beyond them.
    pub fn fit(pairs: &[(Point<Picture>, Point<F>)], size: Point<Picture>) -> Option<Self> {
        /// How far `k1`, `k2` and the centre (in radii) are from zero in ordinary cameras.
        const USUAL: [f64; 4] = [0.3, 0.02, 0.02, 0.02];
        const ROUNDS: usize = 8;
        const NUDGE: f64 = 1e-5;
        let perfect = Lens::perfect(size);
        let attempt = |terms: &DVector<f64>| {
            let centre = perfect.centre + Point::new(terms[2], terms[3]) * perfect.radius;
            let lens = Lens { centre, k1: terms[0], k2: terms[1], ..perfect };
            let straight: Vec<_> = pairs.iter().map(|&(seen, truth)| (lens.straighten(seen), truth)).collect();
            let perspective = Homography::fit(&straight)?;
            let misses = straight.iter().flat_map(|&(seen, truth)| <[f64; 2]>::from(perspective.apply(seen) - truth));
            Some((lens, perspective, DVector::from_iterator(2 * pairs.len(), misses)))
        };
        let mut terms = DVector::zeros(USUAL.len());
        for _ in 0..ROUNDS {
            let (.., misses) = attempt(&terms)?;
            let mut slopes = DMatrix::zeros(misses.len(), USUAL.len());
            for term in 0..USUAL.len() {
                let mut nudged = terms.clone();
                nudged[term] += NUDGE;
                slopes.set_column(term, &((attempt(&nudged)?.2 - &misses) / NUDGE));
            }
            let variance = (misses.norm_squared() / misses.len() as f64).max(f64::EPSILON);
            let prior = DMatrix::from_diagonal(&DVector::from_row_slice(&USUAL).map(|usual| variance / usual.powi(2)));
            let pull = slopes.tr_mul(&misses) + &prior * &terms;
            terms -= (slopes.tr_mul(&slopes) + prior).cholesky()?.solve(&pull);
        }
        let (lens, perspective, _) = attempt(&terms)?;
        Self::new(lens, perspective)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Glass;

    const SIZE: Point<Picture> = Point::new(1280.0, 960.0);

    fn camera(k1: f64, k2: f64) -> Projection<Glass> {
        let lens = Lens { centre: Point::new(650.0, 470.0), k1, k2, ..Lens::perfect(SIZE) };
        Projection::new(lens, Homography::from_rows([[3.0, 180.0, 100.0], [-182.0, 4.0, 120.0], [0.05, -0.04, 1.0]]))
            .unwrap()
    }

    #[test]
    fn bending_undoes_straightening_in_and_beyond_the_picture() {
        for camera in [camera(0.25, 0.05), camera(-0.1, 0.0)] {
            for pixel in [[650.0, 470.0], [0.0, 0.0], [1279.0, 500.0], [-2000.0, 300.0]].map(Point::from) {
                assert!(camera.picture_from_plane(camera.plane_from_picture(pixel)).distance(pixel) < 1e-3);
            }
        }
    }

    #[test]
    fn a_fit_to_the_middle_of_the_picture_holds_at_its_edges() {
        let truth = camera(0.08, 0.01);
        let pairs: Vec<_> = (0..108)
            .map(|dot| {
                let pixel = Point::new(200.0 + 80.0 * f64::from(dot % 12), 160.0 + 80.0 * f64::from(dot / 12));
                let noise = Point::new(f64::from(dot * 37).sin(), f64::from(dot * 91).cos()) * 0.1;
                (pixel + noise, truth.plane_from_picture(pixel))
            })
            .collect();
        let fitted = Projection::fit(&pairs, SIZE).unwrap();
        for pixel in [[40.0, 40.0], [1240.0, 480.0], [640.0, 950.0]].map(Point::from) {
            assert!(fitted.plane_from_picture(pixel).distance(truth.plane_from_picture(pixel)) < 0.2);
        }
    }

    #[test]
    fn a_lens_that_folds_the_picture_is_refused() {
        let folding = Lens { k1: -0.5, ..Lens::perfect(SIZE) };
        assert_eq!(Projection::<Glass>::new(folding, Homography::identity()), None);
        assert_eq!(Projection::<Glass>::fit(&[], SIZE), None);
    }
}
