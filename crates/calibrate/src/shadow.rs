//! What the gantry hides from the camera, wherever it stands.
//!
//! A part at height `h` under a camera at height `H` seems `1 / depth` times as large, and moves that many times
//! as far as the tip, where `depth = 1 - h / H`. So the gantry is kept as level slices, each fixed to the tip, and
//! its shadow is their union. The camera's pose is never needed.

use geometry::{Bed, Glass, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::axes::Axes;

/// The side of the cells in which slices are measured.
pub const CELL_MM: f64 = 0.5;
/// Added all round, for the blur of an edge and for parts that lie between two slices.
const MARGIN_MM: f64 = 0.7;

/// The shape of everything that moves with the stylus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadow {
    /// The point about which slices are scaled.
    pub pivot: Point<Bed>,
    pub slices: Vec<Slice>,
}

/// The gantry at one height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    /// The distance below the camera, as a share of the glass's.
    pub depth: f64,
    /// Least x, least y, greatest x and greatest y, in cells from the tip along the motors' axes.
    pub boxes: Vec<[i16; 4]>,
}

impl Shadow {
    /// Which pixels of `grid` are hidden with the stylus at `tip`, row by row.
    pub fn draw(&self, axes: &Axes<Glass>, tip: Point<Bed>, grid: &Grid) -> Vec<bool> {
        let mut hidden = vec![false; grid.pixel_count()];
        if hidden.is_empty() {
            return hidden;
        }
        let first = axes.bed_from_plane(grid.centre_of(0));
        let across = axes.bed_offset(Point::new(grid.mm_per_pixel, 0.0));
        let down = axes.bed_offset(Point::new(0.0, grid.mm_per_pixel));
        let margin = Point::new(MARGIN_MM, MARGIN_MM);
        for slice in &self.slices {
            let seen = |x: i16, y: i16| {
                self.pivot + (tip + Point::new(x.into(), y.into()) * CELL_MM - self.pivot) * (1.0 / slice.depth)
            };
            for &[left, top, right, bottom] in &slice.boxes {
                let area = geometry::Rect { min: seen(left, top) - margin, max: seen(right, bottom) + margin };
                let rows = area.corners().map(|corner| grid.flat_from_glass(axes.plane_from_bed(corner)).y - 0.5);
                let (least, most) =
                    (rows.into_iter().fold(f64::MAX, f64::min), rows.into_iter().fold(f64::MIN, f64::max));
                for row in whole_numbers(least, most, grid.height) {
                    let start = first + down * row as f64;
                    let in_x = steps_between(area.min.x - start.x, area.max.x - start.x, across.x);
                    let in_y = steps_between(area.min.y - start.y, area.max.y - start.y, across.y);
                    let columns = whole_numbers(in_x.0.max(in_y.0), in_x.1.min(in_y.1), grid.width);
                    hidden[row * grid.width as usize..][columns].fill(true);
                }
            }
        }
        hidden
    }
}

/// The least and greatest multiples of `step` in `low..=high`. A step of zero gives all or none, by infinities.
fn steps_between(low: f64, high: f64, step: f64) -> (f64, f64) {
    let (a, b) = (low / step, high / step);
    (a.min(b), a.max(b))
}

/// The whole numbers in `low..=high` that are below `limit`.
fn whole_numbers(low: f64, high: f64, limit: u32) -> std::ops::Range<usize> {
    let end = ((high + 1.0) as usize).min(limit as usize);
    (low.ceil() as usize).min(end)..end
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRID: Grid = Grid { origin: Point::new(-100.0, -100.0), mm_per_pixel: 1.0, width: 200, height: 200 };
    const MIRRORED: Axes<Glass> =
        Axes { origin: Point::new(0.0, 0.0), x: Point::new(0.0, 1.0), y: Point::new(1.0, 0.0) };

    fn block_at(depth: f64) -> Shadow {
        Shadow { pivot: Point::new(0.0, 0.0), slices: vec![Slice { depth, boxes: vec![[-10, -4, 10, 4]] }] }
    }

    #[test]
    fn a_part_halfway_to_the_camera_seems_twice_as_large_and_twice_as_far_out() {
        let hidden = block_at(0.5).draw(&MIRRORED, Point::new(20.0, 0.2), &GRID);
        let covered = (0..hidden.len()).filter(|&pixel| hidden[pixel]).map(|pixel| GRID.centre_of(pixel));
        let area = geometry::Rect::around(covered).unwrap();
        assert_eq!((area.min, area.max), (Point::new(-3.5, 29.5), Point::new(4.5, 50.5)));
    }

    #[test]
    fn a_tip_far_off_the_grid_hides_nothing() {
        for tip in [[1e6, 0.0], [0.0, -1e6], [f64::NAN, 0.0]].map(Point::from) {
            assert!(!block_at(0.9).draw(&MIRRORED, tip, &GRID).contains(&true));
        }
    }
}
