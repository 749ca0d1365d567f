//! Bringing the stylus over the middle of the page by sight, so that even the first tap is on it.
//!
//! A short move of each motor is watched against the backdrop. The one that changes the smaller region moved only
//! the carriage, and the tip is near that region.

use std::time::Duration;

use geometry::{Bed, Page, Point, Rect};

use super::sheet::{self, BACKDROP, Shades, Sheet};
use super::{Result, Session, Stage, USUAL_MM_PER_PIXEL};
use crate::CalibrateError;
use crate::axes::Axes;

/// Longer than any backlash, and shorter than the carriage.
const STEP_MM: f64 = 12.0;
/// How far the tip may be from the middle of what moves with it, parallax included.
const TIP_REACH_MM: f64 = 50.0;
/// Changes are counted in blocks of this many samples a side, which ignores the thin lines of a trembling beam.
const BLOCK: usize = 5;
const LEAST_BLOCKS: usize = 3;
const MOST_CORRECTIONS: usize = 3;
const SETTLE: Duration = Duration::from_millis(80);

/// A place from which a tap lands on the page.
pub struct Start {
    pub at: Point<Bed>,
    /// The motors' directions on the page, good to a few degrees. Its scale is a guess, and its origin is not used.
    pub rough: Axes<Page>,
    /// A unit step of the motor that moves the beam, and so changes the picture most.
    pub beam_step: Point<Bed>,
}

/// The blocks that one move covered and uncovered.
#[derive(Default)]
struct Change {
    covered: Vec<Point<Page>>,
    uncovered: Vec<Point<Page>>,
}

pub fn bring_stylus_over_page(session: &mut Session, sheet: &Sheet) -> Result<Start> {
    session.report(Stage::FindingStylus, 0.0);
    session.show(BACKDROP, &[], 0.0)?;
    let room = session.rig.machine.limits().grown(-STEP_MM);
    let middle = sheet.page * 0.5;
    let leeway = |half_side: f64| (half_side - TIP_REACH_MM / USUAL_MM_PER_PIXEL).max(half_side / 6.0);
    let mut seen_moving = [false; 2];
    for mut at in places_to_try(room, middle.x.min(middle.y) * USUAL_MM_PER_PIXEL) {
        for _ in 0..=MOST_CORRECTIONS {
            let changes = wiggle(session, sheet, at)?;
            (0..2).for_each(|axis| seen_moving[axis] |= changes[axis].blocks().count() >= LEAST_BLOCKS);
            let Some((carriage, rough)) = locate(&changes) else { break };
            let gap = middle - carriage;
            if gap.x.abs() <= leeway(middle.x) && gap.y.abs() <= leeway(middle.y) {
                let beam_step =
                    Point::from(if changes[0].spread() < changes[1].spread() { [0.0, 1.0] } else { [1.0, 0.0] });
                return Ok(Start { at, rough, beam_step });
            }
            let next = room.clamp(at + rough.bed_offset(gap));
            if next.distance(at) < STEP_MM / 4.0 {
                return Err(CalibrateError::PageOutOfReach);
            }
            at = next;
        }
    }
    Err(match seen_moving {
        [false, true] => CalibrateError::AxisStill { axis: 'X' },
        [true, false] => CalibrateError::AxisStill { axis: 'Y' },
        _ => CalibrateError::PageOutOfReach,
    })
}

/// The middle of the reach, then outwards: a plotter's bed may be several times the size of the tablet.
fn places_to_try(room: Rect<Bed>, spacing: f64) -> Vec<Point<Bed>> {
    let offsets = |side: f64| {
        let each_way = (side / 2.0 / spacing).round().min(4.0) as i32;
        (-each_way..=each_way).map(move |step| f64::from(step) * side / f64::from(2 * each_way + 1))
    };
    let mut places: Vec<_> =
        offsets(room.size().x).flat_map(|x| offsets(room.size().y).map(move |y| Point::new(x, y))).collect();
    places.sort_by(|a, b| a.length().total_cmp(&b.length()));
    places.into_iter().map(|offset| room.centre() + offset).collect()
}

/// What a step of X and then of Y change, around `at`.
fn wiggle(session: &Session, sheet: &Sheet, at: Point<Bed>) -> Result<[Change; 2]> {
    let view = |x: f64, y: f64| {
        session.rig.machine.move_to(at + Point::new(x, y) * (STEP_MM / 2.0))?;
        session.pause(SETTLE)?;
        session.look_for(|frame| Some(sheet.shades(frame)).filter(sheet::shows_backdrop))
    };
    let (first, second, third) = (view(-1.0, -1.0)?, view(1.0, -1.0)?, view(1.0, 1.0)?);
    Ok([Change::between(sheet, &first, &second), Change::between(sheet, &second, &third)])
}

/// Where the carriage is on the page, and which way the motors move it.
fn locate([x, y]: &[Change; 2]) -> Option<(Point<Page>, Axes<Page>)> {
    let x_is_carriage = x.spread()? < y.spread()?;
    let (carriage, beam) = if x_is_carriage { (x, y) } else { (y, x) };
    let along = carriage.direction()? * (1.0 / USUAL_MM_PER_PIXEL);
    // The page's edges cut the beam off, which bends its direction; its sign is still sure.
    let square = Point::new(-along.y, along.x);
    let across = square * square.dot(beam.direction()?).signum();
    let (x, y) = if x_is_carriage { (along, across) } else { (across, along) };
    Some((Point::mean(carriage.blocks())?, Axes { origin: Point::default(), x, y }))
}

impl Change {
    fn between(sheet: &Sheet, before: &Shades, after: &Shades) -> Self {
        let backdrop = sheet::usual(before);
        let mut change = Self::default();
        for (row, column) in
            (0..sheet.rows / BLOCK).flat_map(|row| (0..sheet.columns / BLOCK).map(move |column| (row, column)))
        {
            let corner = (row * sheet.columns + column) * BLOCK;
            let samples = (0..BLOCK * BLOCK).map(|sample| corner + sample / BLOCK * sheet.columns + sample % BLOCK);
            let covering = |sample: usize| match [before, after].map(|shades| sheet::differ(shades[sample], backdrop)) {
                [was, is] if sheet::differ(before[sample], after[sample]) => i32::from(is) - i32::from(was),
                _ => 0,
            };
            let net: i32 = samples.map(covering).sum();
            if net.unsigned_abs() as usize * 3 > BLOCK * BLOCK * 2 {
                if net > 0 { &mut change.covered } else { &mut change.uncovered }.push(sheet.centre_of(corner));
            }
        }
        change
    }

    fn blocks(&self) -> impl Iterator<Item = Point<Page>> {
        self.covered.iter().chain(&self.uncovered).copied()
    }

    /// The mean distance of the blocks from their middle.
    fn spread(&self) -> Option<f64> {
        let middle = Point::mean(self.blocks())?;
        Some(self.blocks().map(|block| block.distance(middle)).sum::<f64>() / self.blocks().count() as f64)
    }

    /// None for a part that is entering or leaving the page, which uncovers far less than it covers or far more.
    fn direction(&self) -> Option<Point<Page>> {
        let least = LEAST_BLOCKS.max(self.blocks().count() / 5);
        let middle = |blocks: &[Point<Page>]| Point::mean(blocks.iter().copied()).filter(|_| blocks.len() >= least);
        let shift = middle(&self.covered)? - middle(&self.uncovered)?;
        Some(shift * (1.0 / shift.length())).filter(|direction| direction.is_finite())
    }
}
