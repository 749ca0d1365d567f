//! Carving the gantry's shape out of the space around the tip.
//!
//! A cell of a slice is empty if in any view the page shows through it. What is left, and was looked at from
//! several places, is the gantry.

use std::ops::Range;

use geometry::{Bed, Page, Point, Rect};

use super::sheet::{self, Sheet};
use super::survey::View;
use crate::axes::Axes;
use crate::calibration::bounds;
use crate::shadow::{CELL_MM, Shadow, Slice};

/// Slices reach from the glass to halfway up to the camera.
const SLICES: u32 = 33;
const DEPTH_STEP: f64 = 1.0 / 64.0;
/// A cell seen from fewer places may only have been behind something else.
const LEAST_VIEWS: u8 = 3;
/// A straight part this long that runs out of sight is a beam, and is taken to go on.
const BEAM_CELLS: usize = (60.0 / CELL_MM) as usize;
/// How far a beam is taken to go on: past any bed.
const FAR: i16 = (2000.0 / CELL_MM) as i16;
/// The count of a cell through which the page has shown.
const EMPTY: u8 = u8::MAX;

/// A view, resampled along the motors' axes. A cell is 1 where hidden, [`EMPTY`] where clear, and 0 where unknown.
struct Silhouette {
    tip: Point<Bed>,
    cells: Vec<u8>,
}

/// Cells along the motors' axes.
#[derive(Clone, Copy)]
struct Raster {
    /// The first cell, counted from zero.
    first: [i32; 2],
    size: [usize; 2],
}

pub fn carve(sheet: &Sheet, axes: &Axes<Page>, views: &[View]) -> Shadow {
    let page = bounds(Rect { min: Point::default(), max: sheet.page }.corners().map(|at| axes.bed_from_plane(at)));
    let pivot = page.centre();
    let around_pivot = Rect { min: page.min - pivot, max: page.max - pivot };
    let raster = Raster::covering(around_pivot);
    let silhouettes = silhouettes(sheet, views, raster, |at| axes.plane_from_bed(pivot + at), pivot);
    let slices = (0..SLICES).map(|slice| 1.0 - f64::from(slice) * DEPTH_STEP).map(|depth| {
        let (space, counts) = count_views(&silhouettes, raster, around_pivot, depth);
        Slice { depth, boxes: boxes(space, &counts) }
    });
    Shadow { pivot, slices: slices.filter(|slice| !slice.boxes.is_empty()).collect() }
}

fn silhouettes(
    sheet: &Sheet,
    views: &[View],
    raster: Raster,
    on_page: impl Fn(Point<Bed>) -> Point<Page>,
    pivot: Point<Bed>,
) -> Vec<Silhouette> {
    // The gantry is over any one place in few of the views, so their median is the bare page, with its glare.
    let usual = views.first().map_or([0; 3], |view| sheet::usual(&view.shades));
    let mut scratch = Vec::new();
    let bare: Vec<_> = (0..raster.size[0] * raster.size[1])
        .map(|cell| {
            let sample = sheet.sample_at(on_page(Point::new(
                raster.centre(0, cell % raster.size[0]),
                raster.centre(1, cell / raster.size[0]),
            )))?;
            let shade = sheet::median(views.iter().map(|view| view.shades[sample]), &mut scratch);
            (!sheet::differ(shade, usual)).then_some((sample, shade))
        })
        .collect();
    let outline = |view: &View| {
        let cell =
            |(sample, shade): (usize, [u8; 3])| if sheet::differ(view.shades[sample], shade) { 1 } else { EMPTY };
        Silhouette { tip: view.tip - pivot, cells: bare.iter().map(|bare| bare.map_or(0, cell)).collect() }
    };
    views.iter().map(outline).collect()
}

/// For each cell of a slice, how many views found it hidden, or [`EMPTY`].
fn count_views(silhouettes: &[Silhouette], raster: Raster, page: Rect<Bed>, depth: f64) -> (Raster, Vec<u8>) {
    let in_sight = silhouettes.iter().flat_map(|view| [page.min, page.max].map(|corner| corner * depth - view.tip));
    let space = Raster::covering(Rect::around(in_sight).unwrap_or(page));
    let mut counts = vec![0_u8; space.size[0] * space.size[1]];
    for view in silhouettes {
        let [columns, rows] = [(0, view.tip.x), (1, view.tip.y)].map(|(axis, tip)| {
            let seen_at = |cell| Some((cell, raster.index(axis, (space.centre(axis, cell) + tip) / depth)?));
            (0..space.size[axis]).filter_map(seen_at).collect::<Vec<_>>()
        });
        for (row, seen_row) in rows {
            let (counts, seen) = (&mut counts[row * space.size[0]..], &view.cells[seen_row * raster.size[0]..]);
            columns.iter().for_each(|&(column, at)| counts[column] = counts[column].saturating_add(seen[at]));
        }
    }
    (space, counts)
}

/// The solid cells of a slice as rectangles, with beams drawn out along their length.
fn boxes(space: Raster, counts: &[u8]) -> Vec<[i16; 4]> {
    let [width, height] = space.size;
    let (rows, columns) = (counts.chunks(width.max(1)), (0..width).map(|column| (column, height)));
    let lying = merge(rows.map(|row| runs(row, space.first[0])), space.first[1]);
    let beams_only = |(column, height): (usize, usize)| {
        let cells: Vec<u8> = (0..height).map(|row| counts[row * width + column]).collect();
        runs(&cells, space.first[1]).into_iter().filter(|run| run.start == -FAR || run.end == FAR).collect()
    };
    let standing = merge(columns.map(beams_only), space.first[0]);
    lying.into_iter().chain(standing.into_iter().map(|[top, left, bottom, right]| [left, top, right, bottom])).collect()
}

/// The stretches of solid cells in one line, whose first cell is number `first`.
fn runs(cells: &[u8], first: i32) -> Vec<Range<i16>> {
    let solid = |count: &u8| (LEAST_VIEWS..EMPTY).contains(count);
    let (mut runs, mut start) = (Vec::new(), 0);
    for stretch in cells.split(|&count| count == EMPTY) {
        if let (Some(from), Some(to)) = (stretch.iter().position(solid), stretch.iter().rposition(solid)) {
            let is_beam = to - from >= BEAM_CELLS;
            let edge = |cell: usize, out_of_sight: bool, far| {
                if is_beam && out_of_sight { far } else { (first + cell as i32) as i16 }
            };
            runs.push(
                edge(start + from, start == 0, -FAR)..edge(start + to + 1, start + stretch.len() == cells.len(), FAR),
            );
        }
        start += stretch.len() + 1;
    }
    runs
}

/// Joins equal runs of neighbouring lines into rectangles. The first line is number `first`.
fn merge(lines: impl Iterator<Item = Vec<Range<i16>>>, first: i32) -> Vec<[i16; 4]> {
    let mut boxes: Vec<[i16; 4]> = Vec::new();
    for (line, runs) in (first as i16..).zip(lines) {
        for run in runs {
            match boxes.iter_mut().rfind(|[start, _, end, below]| (*start..*end, *below) == (run.clone(), line)) {
                Some([.., below]) => *below += 1,
                None => boxes.push([run.start, line, run.end, line + 1]),
            }
        }
    }
    boxes
}

impl Raster {
    fn covering(area: Rect<Bed>) -> Self {
        let first = [area.min.x, area.min.y].map(|mm| (mm / CELL_MM).floor() as i32);
        Self { first, size: [area.size().x, area.size().y].map(|mm| (mm / CELL_MM) as usize + 2) }
    }

    fn centre(&self, axis: usize, cell: usize) -> f64 {
        (f64::from(self.first[axis]) + cell as f64 + 0.5) * CELL_MM
    }

    fn index(&self, axis: usize, mm: f64) -> Option<usize> {
        usize::try_from((mm / CELL_MM).floor() as i32 - self.first[axis]).ok().filter(|&cell| cell < self.size[axis])
    }
}
