//! Where the tablet lies.

use geometry::Point;

use crate::screen::{SCREEN_MM, Spot};
use crate::setup::either_way;

/// The true plane of the glass, in millimetres from the middle of the bed, seen from above with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Table;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    centre: Point<Table>,
    quarter_turns: u8,
    /// Degrees clockwise beyond the quarter turns.
    askew: f64,
}

impl Placement {
    /// Put down by hand: never twice in the same place.
    pub fn laid(random: &mut fastrand::Rng, quarter_turns: u8) -> Self {
        let centre = Point::new(either_way(random, 4.0), either_way(random, 4.0));
        Self { centre, quarter_turns, askew: either_way(random, 2.5) }
    }

    /// Bumped by most of a tube's width. It goes back across the middle, so that it stays within reach.
    pub fn nudged(self, random: &mut fastrand::Rng) -> Self {
        let mut back =
            |value: f64, least: f64, most: f64| value - value.signum() * (least + (most - least) * random.f64());
        let centre = Point::new(back(self.centre.x, 4.0, 8.0), back(self.centre.y, 4.0, 8.0));
        Self { centre, askew: back(self.askew, 0.5, 2.5), ..self }
    }

    fn sin_cos(&self) -> (f64, f64) {
        (90.0 * f64::from(self.quarter_turns) + self.askew).to_radians().sin_cos()
    }

    pub fn table_from_screen(&self, spot: Spot) -> Point<Table> {
        let (sin, cos) = self.sin_cos();
        let [x, y] = [0, 1].map(|axis| f64::from(spot[axis] - SCREEN_MM[axis] / 2.0));
        self.centre + Point::new(cos * x - sin * y, sin * x + cos * y)
    }

    /// The map back, as a function that is cheap enough to call for every pixel.
    pub fn screen_from_table(&self) -> impl Fn([f32; 2]) -> Spot + use<> {
        let (sin, cos) = self.sin_cos();
        let [sin, cos, left, top] = [sin, cos, self.centre.x, self.centre.y].map(|value| value as f32);
        move |[x, y]| {
            let (x, y) = (x - left, y - top);
            [cos * x + sin * y + SCREEN_MM[0] / 2.0, cos * y - sin * x + SCREEN_MM[1] / 2.0]
        }
    }
}

/// A point in the single precision that drawing uses.
pub fn coarse(point: Point<Table>) -> [f32; 2] {
    [point.x as f32, point.y as f32]
}
