//! Whether the cells are balls or bands of liquid, and a ball that has left its tube.

use puzzle::Rule;

use crate::column::{Column, Sample};
use crate::contents::{FILLED_FROM, Places, contrast};
use crate::levels::Comb;
use crate::scene::UNIT;
use crate::stats::{best, dot, mean, mean_colour, minus, quantile};

/// Water or balls, by how much of a cell's height has its full width: under half for a disc, nearly all for a band.
/// With it comes the doubt, which is 1 on the line between them.
///
/// A pixel belongs to the cell if its colour follows the cell's from one place to the next, whatever the shading.
pub(crate) fn rule_of(columns: &[Column], places: &Places, comb: &Comb, mask: &[Vec<bool>]) -> (Rule, f32) {
    /// A disc has about 0.3 once its tapering rows count against it, and a block with rounded corners 0.7.
    const LEAST_FOR_WATER: f32 = 0.56;
    /// In pitches. A flatter cell is a block with round ends.
    const WIDEST_BALL: f32 = 1.35;
    // The foot makes any bottom cell round.
    let lowest = usize::from(mask.iter().any(|cells| cells.iter().skip(1).any(|hidden| !hidden)));
    let all = places
        .samples
        .iter()
        .enumerate()
        .flat_map(|(tube, samples)| (lowest..samples.len()).map(move |level| (tube, level)));
    let shown: Vec<(usize, usize)> = all.filter(|&(tube, level)| mask[tube].get(level) != Some(&true)).collect();
    let colour = |&(tube, level): &(usize, usize)| places.samples[tube][level].colour;
    let usual = mean_colour(&shown.iter().map(colour).collect::<Vec<_>>());
    let middles = comb.even_middles();
    let follows = |out: i32, up: i32| {
        mean(shown.iter().map(|cell| {
            dot(minus(colour(cell), usual), columns[cell.0].colour(out as f32, middles[cell.1] + up as f32))
        }))
    };
    let reach = (comb.pitch / 2.0) as i32;
    let side = quantile(columns[0].clear.iter().map(|clear| clear + 6.0), 0.9).max(20.0) as i32;
    let mut rows: Vec<Vec<f32>> =
        (-reach..=reach).map(|up| (-side..=side).map(|out| follows(out, up)).collect()).collect();
    let middle = |row: &Vec<f32>| quantile(row[side as usize - 10..][..21].iter().copied(), 0.8);
    let half = 0.45 * quantile(rows.iter().map(middle), 0.6);
    clear_walls(&mut rows, half);
    let width = |row: &Vec<f32>| {
        // Anything under three pixels wide is a stretch of glass. A highlight only dims what lies inside it.
        let solid = |run: &[f32], outer: usize| run[outer] > half && run.iter().all(|&value| value > 0.5 * half);
        let first = row.windows(3).position(|run| solid(run, 0))?;
        let last = (row.windows(3).rposition(|run| solid(run, 2))? + 2).max(first);
        let beyond =
            |inner: usize, outer: usize| row.get(outer).map_or(0.0, |outer| (row[inner] - half) / (row[inner] - outer));
        Some((last - first) as f32 + beyond(first, first.wrapping_sub(1)) + beyond(last, last + 1))
    };
    let widths: Vec<f32> = rows.iter().map(|row| width(row).unwrap_or(0.0)).collect();
    // A ball is widest at its middle, while a highlight may narrow a band anywhere.
    let widest = quantile(widths[widths.len() / 3..widths.len() - widths.len() / 3].iter().copied(), 0.55);
    let share =
        |range: std::ops::Range<f32>| mean(widths.iter().map(|width| f32::from(range.contains(&(width / widest)))));
    let (full, tapering) = (share(0.89..f32::MAX), share(0.3..0.85));
    let squareness = (full - 0.5 * tapering - LEAST_FOR_WATER).max(widest / comb.pitch - WIDEST_BALL);
    (if squareness < 0.0 { Rule::Ball } else { Rule::Water }, 1.0 - squareness.abs())
}

/// Blanks the lines that pass `least` all the way down, beyond a gap. They are glass that stands a pixel further out in
/// some tubes than in others.
fn clear_walls(rows: &mut [Vec<f32>], least: f32) {
    /// Pixels either side of the axis that are surely inside a cell.
    const INSIDE: usize = 9;
    let lines = rows[0].len();
    let shares: Vec<f32> = (0..lines).map(|line| mean(rows.iter().map(|row| f32::from(row[line] > least)))).collect();
    let outwards = [(lines / 2 + INSIDE..lines).collect::<Vec<_>>(), (0..=lines / 2 - INSIDE).rev().collect()];
    for side in outwards {
        let Some(wall) = side.iter().rposition(|&line| shares[line] > 0.8) else { continue };
        let Some(gap) = side[..wall].iter().rposition(|&line| shares[line] < 0.4) else { continue };
        // A wider part beyond a gap is the rest of the cell, behind a highlight.
        if wall - gap <= 5 && gap >= 2 {
            rows.iter_mut().for_each(|row| side[gap + 1..].iter().for_each(|&line| row[line] = 0.0));
        }
    }
}

/// A ball that hovers over a tube's contents, and how clearly it is round.
pub(crate) fn hovering_ball(columns: &[Column], tube: usize, comb: &Comb, fill: usize) -> Option<(Sample, f32)> {
    let column = &columns[tube];
    let over = columns
        .iter()
        .filter(|other| (other.tube.x - column.tube.x).abs() < UNIT as i32 && other.tube.y < column.tube.top() + 8);
    let highest =
        over.map(|other| (column.tube.y - other.tube.y) as f32).fold(column.height + 2.2 * comb.pitch, f32::min);
    let lowest = comb.bounds[fill] + 0.7 * comb.pitch;
    let places = (lowest as i32..highest as i32).flat_map(|up| {
        ((0.36 * comb.pitch) as i32..=(0.55 * comb.pitch) as i32).map(move |radius| (up as f32, radius as f32))
    });
    let roundness = |&(up, radius): &(f32, f32)| {
        let fit = |step: usize| {
            let angle = step as f32 * std::f32::consts::TAU / 16.0;
            let edge = column.edge(radius * angle.cos(), up + radius * angle.sin());
            edge.upright * (2.0 * angle).cos() - edge.slant * (2.0 * angle).sin()
        };
        // Walls and a foot make most of a ring, but not all four diagonals.
        let diagonals = [2, 6, 10, 14].map(fit).into_iter().fold(1.0, f32::min);
        mean((0..16).map(fit)).min(diagonals + 0.3)
    };
    let ((up, _), roundness) = best(places, roundness)?;
    let ball = column.sample(up - comb.pitch / 2.0, up + comb.pitch / 2.0);
    let around =
        [column.colour(-0.75 * comb.pitch, up), column.inside(comb.bounds[fill] + 6.0, comb.bounds[fill] + 10.0)];
    (roundness > 0.55 && around.iter().all(|&other| contrast(ball.colour, other) > FILLED_FROM[0]))
        .then_some((ball, roundness))
}
