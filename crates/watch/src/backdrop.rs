//! The scene without the gantry, against which a slipped carriage shows.

use std::ops::Range;

use geometry::{Glass, Grid, Point, Rect};

use crate::View;
use crate::gantry_colours::GantryColours;
use crate::view::{Rgb, UNSEEN, difference, widened};

/// Levels of 255 by which a pixel must differ from the backdrop to be something in front of it.
const CHANGED_LEVELS: u8 = 22;
/// Millimetres of slip looked for in each direction. A larger one is taken for this much.
const FARTHEST_SLIP: i32 = 14;
/// Millimetres by which the calibrated shadow may be out. A tap that is so far out still lands.
const SHADOW_ERROR: i32 = 2;
/// Millimetres below which a slip may yet be that error, and needs more evidence.
const SMALL_SLIP: f64 = 5.0;
/// The log odds that a small slip, and any other, must gain. On simulated rigs a carriage in place gained up to 190
/// by a small one and 80 by another, and 99% of slips of 6 mm gained over 90.
const LEAST_GAIN: (f32, f32) = (250.0, 90.0);
/// Millimetres round the gantry within which the memory is left alone, lest a small slip become part of it.
const GANTRY_BERTH: usize = 10;

/// What lies under the gantry, as last seen.
#[derive(Clone, Debug)]
pub struct Backdrop {
    grid: Grid,
    memory: Vec<Option<Rgb>>,
    gantry_colours: GantryColours,
}

impl Backdrop {
    /// Whatever `view` shows.
    pub fn of(view: &View) -> Self {
        let mut backdrop =
            Self { grid: view.grid, memory: vec![None; view.pixels.len()], gantry_colours: GantryColours::default() };
        backdrop.remember(view);
        backdrop
    }

    /// Takes in whatever `view` shows.
    pub fn remember(&mut self, view: &View) {
        self.gantry_colours.learn(view);
        let near_gantry = widened(&view.shadow, self.grid.width as usize, GANTRY_BERTH);
        for (index, memory) in self.memory.iter_mut().enumerate() {
            if !view.covered[index] && (memory.is_none() || !near_gantry[index]) {
                *memory = Some(view.pixels[index]);
            }
        }
    }

    /// Forgets an area that the game is about to change.
    pub fn forget(&mut self, area: Rect<Glass>) {
        let (min, max) = (self.grid.flat_from_glass(area.min), self.grid.flat_from_glass(area.max));
        let width = self.grid.width as usize;
        for row in self.memory.chunks_mut(width).take(max.y as usize + 1).skip(min.y as usize) {
            row[(min.x as usize).min(width)..(max.x as usize + 1).min(width)].fill(None);
        }
    }

    /// Starts again from `view`, but keeps the gantry's colours: a clear view shows few of them.
    pub fn renew(&mut self, view: &View) {
        self.memory.fill(None);
        self.remember(view);
    }

    /// How far the gantry is from where its step count puts it, if that is plain to see.
    ///
    /// Each pixel gives the odds that it shows the gantry, and the shadow is slid to where they add up to most.
    pub fn slip(&self, view: &View) -> Option<Point<Glass>> {
        let (width, height, odds) = (self.grid.width as i32, self.grid.height as i32, self.gantry_colours.odds());
        let vote = |index: usize| {
            let (now, x, y) = (view.pixels[index], index as i32 % width, index as i32 / width);
            // The shadow is not known beyond the view, so near its border a moved one would seem to end.
            let is_near_border = x.min(y).min(width - 1 - x).min(height - 1 - y) < FARTHEST_SLIP;
            let has_changed = self.memory[index].map(|then| difference(then, now) > CHANGED_LEVELS);
            if now == UNSEEN || is_near_border { 0.0 } else { odds.of(now, has_changed) }
        };
        let (votes, runs) = (RowSums::of(self.grid, vote), runs(&view.shadow, width as usize));
        let best_within = |mm: i32| {
            let reach = || (-mm..=mm).step_by(2);
            let shifts = reach().flat_map(|x| reach().map(move |y| [x, y]));
            shifts.map(|shift| (votes.under(&runs, shift), shift)).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let ((best, shift), (in_place, _)) = (best_within(FARTHEST_SLIP)?, best_within(SHADOW_ERROR)?);
        let offset = Point::from(shift.map(f64::from));
        let least = if offset.length() < SMALL_SLIP { LEAST_GAIN.0 } else { LEAST_GAIN.1 };
        (best - in_place >= least).then_some(offset)
    }
}

/// The stretches of set pixels, each with its row.
fn runs(mask: &[bool], width: usize) -> Vec<(i32, Range<i32>)> {
    let mut found = Vec::new();
    for (y, row) in (0..).zip(mask.chunks(width)) {
        let mut x = 0;
        for stretch in row.chunk_by(|a, b| a == b) {
            let end = x + stretch.len() as i32;
            if stretch[0] {
                found.push((y, x..end));
            }
            x = end;
        }
    }
    found
}

/// Running totals along each row, which sum a stretch in one subtraction.
struct RowSums {
    width: i32,
    rows: Vec<Vec<f32>>,
}

impl RowSums {
    fn of(grid: Grid, value: impl Fn(usize) -> f32) -> Self {
        let width = grid.width as usize;
        let row = |y: usize| {
            let mut sums = vec![0.0; width + 1];
            (0..width).for_each(|x| sums[x + 1] = sums[x] + value(y * width + x));
            sums
        };
        Self { width: width as i32, rows: (0..grid.height as usize).map(row).collect() }
    }

    fn under(&self, runs: &[(i32, Range<i32>)], [right, down]: [i32; 2]) -> f32 {
        let sum = |(y, run): &(i32, Range<i32>)| {
            let row = self.rows.get(usize::try_from(y + down).ok()?)?;
            let up_to = |x: i32| row[(x + right).clamp(0, self.width) as usize];
            Some(up_to(run.end) - up_to(run.start))
        };
        runs.iter().filter_map(sum).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn carriage_at(x: f64) -> Rect<Glass> {
        Rect { min: Point::new(x, 100.0), max: Point::new(x + 28.0, 120.0) }
    }

    fn expecting_it_at_100(paint: impl Fn(Point<Glass>) -> bool) -> Option<Point<Glass>> {
        let mut view = View::painted(|at| if paint(at) { [30; 3] } else { [160; 3] });
        view.shadow = (0..view.pixels.len()).map(|i| carriage_at(100.0).contains(view.grid.centre_of(i))).collect();
        view.covered = widened(&view.shadow, 240, 3);
        let mut backdrop = Backdrop::of(&View::painted(|_| [160; 3]));
        let mut earlier = View::painted(|at| if carriage_at(100.0).contains(at) { [30; 3] } else { [160; 3] });
        (earlier.shadow, earlier.covered) = (view.shadow.clone(), view.covered.clone());
        backdrop.remember(&earlier);
        backdrop.slip(&view)
    }

    #[test]
    fn a_carriage_off_its_count_is_found() {
        assert_eq!(expecting_it_at_100(|at| carriage_at(112.0).contains(at)), Some(Point::new(12.0, 0.0)));
        assert_eq!(expecting_it_at_100(|at| carriage_at(101.0).contains(at)), None);
    }

    #[test]
    fn a_hand_beside_the_carriage_is_no_slip() {
        assert_eq!(expecting_it_at_100(|at| at.x > 100.0 && (70.0..150.0).contains(&at.y)), None);
    }
}
