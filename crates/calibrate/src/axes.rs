//! Where the motors' axes lie on a plane, and fitting that to taps.

use geometry::{Bed, Point};
use serde::{Deserialize, Serialize};

/// The map between motor positions and a plane in frame `F`: offset, turn, mirroring, gearing and skew.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Copy")]
pub struct Axes<F> {
    /// Where the tip is with both motors at zero.
    pub origin: Point<F>,
    /// How the tip moves for one unit of the X motor.
    pub x: Point<F>,
    /// How the tip moves for one unit of the Y motor.
    pub y: Point<F>,
}

impl<F: Copy> Axes<F> {
    pub fn plane_from_bed(&self, at: Point<Bed>) -> Point<F> {
        self.origin + self.x * at.x + self.y * at.y
    }

    pub fn bed_from_plane(&self, at: Point<F>) -> Point<Bed> {
        self.bed_offset(at - self.origin)
    }

    /// The travel that moves the tip by `offset`.
    pub fn bed_offset(&self, offset: Point<F>) -> Point<Bed> {
        Point::new(cross(offset, self.y), cross(self.x, offset)) * (1.0 / cross(self.x, self.y))
    }

    /// The plane's units in one unit of travel, averaged over both axes.
    pub fn scale(&self) -> f64 {
        cross(self.x, self.y).abs().sqrt()
    }

    /// How far the axes are from a right angle.
    pub fn skew_degrees(&self) -> f64 {
        (self.x.dot(self.y) / (self.x.length() * self.y.length())).asin().to_degrees()
    }
}

fn cross<F>(a: Point<F>, b: Point<F>) -> f64 {
    a.x * b.y - a.y * b.x
}
