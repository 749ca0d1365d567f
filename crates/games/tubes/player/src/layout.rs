//! Where the tubes stand: in the camera's picture, and on the glass.

use engine::Look;
use geometry::{Glass, Point, Rect};
use reader::{Reading, TubeShape};
use watch::{Pose, Spot};

use crate::appearance::{Appearance, Samples};
use crate::boards::{Slot, is_freshly_dealt};

/// The part of a tube's width, and of a cell's height, that is sampled: clear of the walls and of the next cell.
const SAMPLED_SHARE: f64 = 0.45;
/// How far from its middle a tube is tapped, towards the other rows, as a share of its height. It shortens every
/// trip between rows, and stays well inside a tube that has been lifted.
const TAP_LEAN: f64 = 0.2;
/// Millimetres by which two readings of one layout may differ at any tube.
const SAME_LAYOUT: f64 = 3.0;

/// Tube widths above a tube in which it, or its top ball, may hang while it is selected.
pub(crate) const HEADROOM: f64 = 1.6;

/// The same reading the other way up, if nothing in it shows which way is down.
pub(crate) fn turned_over(reading: &Reading) -> Option<Reading> {
    let mut turned = Reading { lifted: None, tubes: upended(&reading.tubes), ..reading.clone() };
    turned.board.tubes.reverse();
    turned.board.tubes.iter_mut().for_each(|tube| tube.cells.reverse());
    (is_freshly_dealt(&turned.board) && turned.board.validate().is_ok()).then_some(turned)
}

/// The same tubes, numbered and filled from the other end.
pub(crate) fn upended(shapes: &[TubeShape]) -> Vec<TubeShape> {
    let mut shapes: Vec<TubeShape> = shapes.iter().rev().cloned().collect();
    for shape in &mut shapes {
        shape.slots.reverse();
        shape.outline.rotate_left(2);
    }
    shapes
}

/// The middle of each place for a cell, bottom first.
pub(crate) fn spots(shape: &TubeShape) -> Vec<Spot> {
    let across = shape.outline[1] - shape.outline[0];
    let up = match shape.slots[..] {
        [first, second, ..] => second - first,
        _ => shape.outline[0] - shape.outline[3],
    };
    let reach = [across, up].map(|side| side * (SAMPLED_SHARE / 2.0));
    shape.slots.iter().map(|&centre| Spot { centre, reach }).collect()
}

/// The tubes of a level.
#[derive(Clone, Debug)]
pub(crate) struct TubeLayout {
    /// In the frame's pixels.
    pub shapes: Vec<TubeShape>,
    pub places: Vec<Place>,
    /// For each tube, the slots of others that it may cover when it is lifted.
    pub overhung: Vec<Vec<Slot>>,
}

impl TubeLayout {
    pub fn new(shapes: &[TubeShape], look: &Look) -> Self {
        let mut places: Vec<Place> = shapes.iter().map(|shape| Place::of(shape, look)).collect();
        let middle = Point::mean(places.iter().map(|place| place.pose.origin)).unwrap_or_default();
        for place in &mut places {
            let most = 2.0 * TAP_LEAN * place.half[1];
            place.tap = place.pose.place([0.0, place.pose.locate(middle)[1].min(most).max(-most)]);
        }
        let slots =
            || places.iter().enumerate().flat_map(|(tube, it)| (0..it.slots.len()).map(move |level| (tube, level)));
        let overhung = |place: &Place| {
            let is_above = |&(tube, level): &Slot| {
                let [across, down] = place.pose.locate(places[tube].slots[level]);
                let height = -down - place.half[1];
                across.abs() < 1.5 * place.half[0]
                    && (0.0..2.0 * place.half[0] * HEADROOM + place.pitch).contains(&height)
            };
            slots().filter(is_above).collect()
        };
        Self { shapes: shapes.to_vec(), overhung: places.iter().map(overhung).collect(), places }
    }

    /// The same tubes on a tablet that has been moved.
    pub fn shifted(&self, shift: &Shift, look: &Look) -> Self {
        let mut shapes = self.shapes.clone();
        let points =
            shapes.iter_mut().flat_map(|it| it.outline.iter_mut().chain(&mut it.slots).chain([&mut it.centre]));
        points.for_each(|point| *point = look.picture_from_glass(shift.point(look.glass_from_picture(*point))));
        Self::new(&shapes, look)
    }

    pub fn down(&self) -> Point<Glass> {
        self.places.first().map_or(Point::new(0.0, 1.0), |place| place.pose.down())
    }

    /// The rectangle round all the tubes.
    pub fn area(&self) -> Option<Rect<Glass>> {
        Rect::around(self.places.iter().flat_map(|place| place.corners([0.0; 2])))
    }

    /// The colours of the slots that the gantry leaves in view.
    pub fn sample(&self, appearance: &Appearance, look: &Look) -> Samples {
        let shows = |tube: usize, level: usize| self.places[tube].cell_corners(level).iter().all(|&at| look.shows(at));
        appearance.sample(&look.frame().image, shows)
    }

    /// The samples without a lifted tube and what it may cover.
    pub fn without_lifted(&self, mut samples: Samples, lifted: usize) -> Samples {
        self.overhung[lifted].iter().for_each(|&(tube, level)| samples[tube][level] = None);
        samples[lifted].fill(None);
        samples
    }
}

/// One tube on the glass.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// Its middle, with down towards its bottom.
    pub pose: Pose,
    /// Half its width and height, in millimetres.
    pub half: [f64; 2],
    /// Millimetres from one cell to the next.
    pub pitch: f64,
    pub slots: Vec<Point<Glass>>,
    pub tap: Point<Glass>,
}

impl Place {
    fn of(shape: &TubeShape, look: &Look) -> Self {
        let [top_left, top_right, bottom_right, bottom_left] = shape.outline.map(|at| look.glass_from_picture(at));
        let (top, bottom) = (top_left.lerp(top_right, 0.5), bottom_left.lerp(bottom_right, 0.5));
        let down = bottom - top;
        let pose = Pose::turned(top.lerp(bottom, 0.5), (-down.x).atan2(down.y));
        let slots: Vec<_> = shape.slots.iter().map(|&at| look.glass_from_picture(at)).collect();
        let pitch = if let [first, second, ..] = slots[..] { first.distance(second) } else { down.length() };
        Self { pose, half: [top_left.distance(top_right) / 2.0, down.length() / 2.0], pitch, slots, tap: pose.origin }
    }

    /// Whether a point is on the tube, or within `margin` millimetres of it.
    pub fn contains(&self, point: Point<Glass>, margin: f64) -> bool {
        self.pose.locate(point).iter().zip(self.half).all(|(mm, half)| mm.abs() <= half + margin)
    }

    /// Whether another reading's tube has its middle on this one, and ends about where this one does.
    pub fn overlaps(&self, other: &Self) -> bool {
        let [across, along] = self.pose.locate(other.pose.origin).map(f64::abs);
        across < self.half[0] && along + (other.half[1] - self.half[1]).abs() < self.pitch
    }

    /// The points that must be in view for a cell to be sampled.
    pub fn cell_corners(&self, level: usize) -> [Point<Glass>; 4] {
        let (cell, [x, y]) = (Pose { origin: self.slots[level], ..self.pose }, [self.half[0], self.pitch / 2.0]);
        [[-x, -y], [x, -y], [x, y], [-x, y]].map(|corner| cell.place(corner.map(|mm| mm * SAMPLED_SHARE)))
    }

    /// Its corners, with so many millimetres added all round, and so many more above.
    pub fn corners(&self, [margin, above]: [f64; 2]) -> [Point<Glass>; 4] {
        let [x, y] = self.half.map(|half| half + margin);
        [[-x, -y - above], [x, -y - above], [x, y], [-x, y]].map(|corner| self.pose.place(corner))
    }

    /// All that selecting or filling it may change.
    pub fn reach(&self) -> Option<Rect<Glass>> {
        Rect::around(self.corners([self.half[0] / 2.0, 2.0 * self.half[0] * HEADROOM]))
    }

    /// Where to tap it while it may be lifted: high enough to land on it however far it has risen.
    pub fn tap_when_lifted(&self) -> Point<Glass> {
        self.pose.place([0.0, -2.0 * TAP_LEAN * self.half[1]])
    }
}

/// How the tablet has moved between two readings of the same tubes.
pub(crate) struct Shift {
    from: Pose,
    to: Pose,
}

impl Shift {
    /// The move that takes `old` onto `new`, unless they are different layouts.
    pub fn between(old: &[Place], new: &[Place]) -> Option<Self> {
        if old.len() != new.len() {
            return None;
        }
        // Two readings may cut the same tube into different cells, so only its ends are compared.
        let ends = |place: &Place| [-0.5, 0.5].map(|way| place.pose.place([0.0, way * place.half[1]]));
        let [old, new] = [old, new].map(|places| places.iter().flat_map(ends).collect::<Vec<_>>());
        let from = Pose::turned(Point::mean(old.iter().copied())?, 0.0);
        let centre = Point::mean(new.iter().copied())?;
        let (mut along, mut round) = (0.0, 0.0);
        for (a, b) in old.iter().zip(&new).map(|(&a, &b)| (a - from.origin, b - centre)) {
            (along, round) = (along + a.dot(b), round + a.x * b.y - a.y * b.x);
        }
        let shift = Self { from, to: Pose::turned(centre, f64::atan2(round, along)) };
        old.iter().zip(&new).all(|(&old, &new)| shift.point(old).distance(new) < SAME_LAYOUT).then_some(shift)
    }

    pub fn point(&self, point: Point<Glass>) -> Point<Glass> {
        self.to.place(self.from.locate(point))
    }
}
