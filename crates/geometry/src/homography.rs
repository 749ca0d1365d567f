//! Perspective maps between planes.

use std::marker::PhantomData;

use nalgebra::{Matrix3, SMatrix, SVector};
use serde::{Deserialize, Serialize};

use crate::Point;

/// A perspective map from frame `A` to frame `B`. Stored as its three rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Homography<A, B> {
    rows: [[f64; 3]; 3],
    #[serde(skip)]
    frames: PhantomData<(A, B)>,
}

impl<A: Copy, B: Copy> Homography<A, B> {
    /// The map with this matrix, acting on columns `[x, y, 1]`.
    pub const fn from_rows(rows: [[f64; 3]; 3]) -> Self {
        Self { rows, frames: PhantomData }
    }

    /// The map that keeps every coordinate.
    pub const fn identity() -> Self {
        Self::from_rows([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])
    }

    /// The matrix, row by row.
    pub const fn rows(&self) -> [[f64; 3]; 3] {
        self.rows
    }

    /// Where `point` goes.
    #[inline]
    pub fn apply(&self, point: Point<A>) -> Point<B> {
        let [x, y, w] = self.rows.map(|row| row[0] * point.x + row[1] * point.y + row[2]);
        Point::new(x / w, y / w)
    }

    /// The map back, unless this one squashes the plane.
    pub fn inverse(&self) -> Option<Homography<B, A>> {
        Homography::from_matrix(self.matrix().try_inverse()?)
    }

    /// This map followed by `next`.
    pub fn then<C: Copy>(&self, next: &Homography<B, C>) -> Homography<A, C> {
        Homography::from_rows((next.matrix() * self.matrix()).transpose().into())
    }

    /// The least-squares map through four or more pairs, unless they lie on a line.
    pub fn fit(pairs: &[(Point<A>, Point<B>)]) -> Option<Self> {
        Self::fit_first::<8>(pairs)
    }

    /// The least-squares map without perspective through three or more pairs, unless they lie on a line.
    pub fn fit_affine(pairs: &[(Point<A>, Point<B>)]) -> Option<Self> {
        Self::fit_first::<6>(pairs)
    }

    /// Fits the first `N` entries of the matrix, with the rest of its last row held at `[0, 0, 1]`.
    fn fit_first<const N: usize>(pairs: &[(Point<A>, Point<B>)]) -> Option<Self> {
        /// Pivots of the conditioned equations are near 1 for spread points and near rounding error for a line.
        const LEAST_PIVOT: f64 = 1e-6;
        let from = Homography::<A, A>::conditioning(pairs.iter().map(|pair| pair.0))?;
        let to = Homography::<B, B>::conditioning(pairs.iter().map(|pair| pair.1))?;
        let (mut normal, mut right) = (SMatrix::<f64, N, N>::zeros(), SVector::<f64, N>::zeros());
        for (a, b) in pairs.iter().map(|&(a, b)| (from.apply(a), to.apply(b))) {
            let for_x = [a.x, a.y, 1.0, 0.0, 0.0, 0.0, -a.x * b.x, -a.y * b.x];
            let for_y = [0.0, 0.0, 0.0, a.x, a.y, 1.0, -a.x * b.y, -a.y * b.y];
            for (row, value) in [(for_x, b.x), (for_y, b.y)] {
                let row = SVector::<f64, N>::from_column_slice(&row[..N]);
                normal += row * row.transpose();
                right += row * value;
            }
        }
        let factors = normal.cholesky().filter(|factors| factors.l().diagonal().min() > LEAST_PIVOT)?;
        let mut entries = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        entries[..N].copy_from_slice(factors.solve(&right).as_slice());
        Some(from.then(&Self::from_matrix(Matrix3::from_row_slice(&entries))?).then(&to.inverse()?))
    }

    /// Centres the points and scales them to unit spread, which keeps a fit well conditioned.
    fn conditioning(points: impl ExactSizeIterator<Item = Point<A>> + Clone) -> Option<Self> {
        let centre = Point::mean(points.clone())?;
        let scale = points.len() as f64 / points.map(|point| point.distance(centre)).sum::<f64>();
        Self::from_matrix(Matrix3::new(scale, 0.0, -scale * centre.x, 0.0, scale, -scale * centre.y, 0.0, 0.0, 1.0))
    }

    fn matrix(&self) -> Matrix3<f64> {
        Matrix3::from(self.rows).transpose()
    }

    fn from_matrix(matrix: Matrix3<f64>) -> Option<Self> {
        matrix.iter().all(|entry| entry.is_finite()).then(|| Self::from_rows(matrix.transpose().into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Flat, Picture};

    const TILT: Homography<Flat, Picture> =
        Homography::from_rows([[1.1, 0.2, 40.0], [-0.1, 0.9, 25.0], [0.0004, -0.0002, 1.0]]);

    #[test]
    fn four_corners_recover_a_tilt_and_its_inverse() {
        let corners = [[0.0, 0.0], [300.0, 0.0], [300.0, 500.0], [0.0, 500.0]].map(Point::from);
        let fitted = Homography::fit(&corners.map(|corner| (corner, TILT.apply(corner)))).unwrap();
        let inside = Point::new(71.0, 333.0);
        assert!(fitted.apply(inside).distance(TILT.apply(inside)) < 1e-6);
        assert!(fitted.inverse().unwrap().apply(TILT.apply(inside)).distance(inside) < 1e-6);
    }

    #[test]
    fn points_on_a_line_or_too_few_fit_nothing() {
        let line = [0.0, 1.0, 2.0, 5.0, 9.0].map(|t| Point::new(t, 2.0 * t)).map(|at| (at, TILT.apply(at)));
        assert_eq!(Homography::fit(&line), None);
        assert_eq!(Homography::fit_affine(&line), None);
        assert_eq!(Homography::fit_affine(&line[..1]), None);
        assert_eq!(Homography::<Flat, Picture>::fit(&[]), None);
    }
}
