//! Places on the upright screen, in millimetres from its top left.

/// The lit part of a 9.8-inch tablet.
pub const SCREEN_MM: [f32; 2] = [150.0, 200.0];

pub type Spot = [f32; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Spot,
    pub max: Spot,
}

impl Area {
    pub const SCREEN: Self = Self { min: [0.0; 2], max: SCREEN_MM };

    pub const fn around([x, y]: Spot, [width, height]: [f32; 2]) -> Self {
        Self { min: [x - width / 2.0, y - height / 2.0], max: [x + width / 2.0, y + height / 2.0] }
    }

    /// The smallest area that holds every spot.
    pub fn spanning(spots: impl IntoIterator<Item = Spot>) -> Self {
        spots.into_iter().fold(Self { min: [f32::MAX; 2], max: [f32::MIN; 2] }, |area, [x, y]| Self {
            min: [area.min[0].min(x), area.min[1].min(y)],
            max: [area.max[0].max(x), area.max[1].max(y)],
        })
    }

    pub fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub fn centre(&self) -> Spot {
        [0, 1].map(|axis| (self.min[axis] + self.max[axis]) / 2.0)
    }

    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min.map(|edge| edge - margin), max: self.max.map(|edge| edge + margin) }
    }

    pub fn contains(&self, spot: Spot) -> bool {
        self.meets(&Self { min: spot, max: spot })
    }

    pub fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }
}
