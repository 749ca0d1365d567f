//! Points and upright rectangles.

use std::marker::PhantomData;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A point, or an offset, in frame `F`. Stored as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]", bound = "F: Copy")]
pub struct Point<F> {
    /// The first coordinate.
    pub x: f64,
    /// The second coordinate.
    pub y: f64,
    frame: PhantomData<F>,
}

impl<F: Copy> Point<F> {
    /// The point with these coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y, frame: PhantomData }
    }

    /// The length of an offset.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The straight distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The dot product of two offsets.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The point `share` of the way to `other`.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// Whether both coordinates are numbers.
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// The mean of some points, if there are any.
    pub fn mean(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        let (sum, count) = points.into_iter().fold((Self::new(0.0, 0.0), 0_u32), |(sum, n), p| (sum + p, n + 1));
        (count > 0).then(|| sum * (1.0 / f64::from(count)))
    }
}

impl<F: Copy> From<[f64; 2]> for Point<F> {
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}

impl<F> From<Point<F>> for [f64; 2] {
    fn from(point: Point<F>) -> Self {
        [point.x, point.y]
    }
}

impl<F: Copy> Add for Point<F> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<F: Copy> Sub for Point<F> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<F: Copy> Mul<f64> for Point<F> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A rectangle along the axes of frame `F`, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Copy")]
pub struct Rect<F> {
    /// The corner with the least coordinates.
    pub min: Point<F>,
    /// The corner with the greatest coordinates.
    pub max: Point<F>,
}

impl<F: Copy> Rect<F> {
    /// The smallest rectangle around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point<F>>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(|a, b| Self {
            min: Point::new(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
            max: Point::new(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
        })
    }

    /// The width and height.
    pub fn size(&self) -> Point<F> {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(&self) -> Point<F> {
        self.min.lerp(self.max, 0.5)
    }

    /// The corners, clockwise from `min` when y points down.
    pub fn corners(&self) -> [Point<F>; 4] {
        [self.min, Point::new(self.max.x, self.min.y), self.max, Point::new(self.min.x, self.max.y)]
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(&self, point: Point<F>) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    /// The nearest point of the rectangle.
    pub fn clamp(&self, point: Point<F>) -> Point<F> {
        Point::new(point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y))
    }

    /// The rectangle with `margin` added on every side; a negative margin shrinks it.
    pub fn grown(&self, margin: f64) -> Self {
        let margin = Point::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }
}
