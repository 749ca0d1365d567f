//! How the pictures or symbols on cells differ. Two kinds of cell may share a colour.

use crate::column::{PATTERN_SIDE, Sample};
use crate::evidence::{Evidence, Flaw};
use crate::grouping::Groups;
use crate::stats::{Rgb, best, mean, median, quantile};

/// The points each way that are compared. The rest allow for a shift.
const INNER: usize = PATTERN_SIDE - 4;
/// A step either way across, and two along the tube, where a small error in the pitch adds up.
const SHIFTS: usize = 3 * 5;
const UNSHIFTED: usize = SHIFTS / 2;
/// A variance, in squared levels, that is only noise or shading.
const PLAIN: f32 = 60.0;
/// How many times more two of one kind may differ than most cells do from their nearest twins.
const SLACK: f32 = 3.0;
/// What wholly unrelated patterns count for, in steps of shade.
const UNRELATED: f32 = 30.0;

/// For each pair of cells, the share of their variance that they do not have in common, beyond what twins lack.
pub(crate) struct Patterns(Vec<Vec<f32>>);

impl Patterns {
    pub fn of(cells: &[&Sample]) -> Self {
        let planes: Vec<[Vec<f32>; 3]> = cells.iter().map(|cell| smoothed(&cell.pattern)).collect();
        let mut patterns =
            Self((0..cells.len()).map(|a| (0..a).map(|b| difference(&planes[a], &planes[b])).collect()).collect());
        let others = |a: usize| (0..cells.len()).filter(move |&b| b != a);
        let nearest = (0..cells.len()).map(|a| quantile(others(a).map(|b| patterns.share(a, b)), 0.0));
        // With cells hidden, many have no twin in sight.
        let noise = SLACK * quantile(nearest, 0.3);
        patterns.0.iter_mut().flatten().for_each(|share| *share = (*share - noise).max(0.0));
        patterns
    }

    fn share(&self, a: usize, b: usize) -> f32 {
        if a == b { 0.0 } else { self.0[a.max(b)][a.min(b)] }
    }

    /// As a squared distance between shades.
    pub fn between(&self, a: usize, b: usize) -> f32 {
        (UNRELATED * self.share(a, b)).powi(2)
    }

    pub fn weigh(&self, groups: &Groups, places: &[(usize, usize)], evidence: &mut Evidence) {
        for (group, &cell) in groups.iter().flat_map(|group| group.iter().map(move |cell| (group, cell))) {
            let unlike = median(group.iter().filter(|&&other| other != cell).map(|&other| self.share(cell, other)));
            evidence.note_at(Flaw::MixedPatterns, unlike, places[cell]);
        }
    }
}

/// Each channel, blurred so that half a step of misalignment does not count.
fn smoothed(pattern: &[Rgb]) -> [Vec<f32>; 3] {
    let blur = |plane: Vec<f32>, step: usize| -> Vec<f32> {
        let around = |at: usize| plane[at.saturating_sub(step)] + plane[(at + step).min(plane.len() - 1)];
        (0..plane.len()).map(|at| (around(at) + 2.0 * plane[at]) / 4.0).collect()
    };
    [0, 1, 2].map(|channel| blur(blur(pattern.iter().map(|colour| colour[channel]).collect(), 1), PATTERN_SIDE))
}

/// From 0 for patterns that are alike, at some shift, to 1 for unrelated ones.
fn difference(a: &[Vec<f32>; 3], b: &[Vec<f32>; 3]) -> f32 {
    let variance = |value: &dyn Fn(usize, usize) -> [f32; INNER], channel: usize| {
        // Sums by column keep the loop free to use vector instructions.
        let (mut sums, mut squares) = ([0.0; INNER], [0.0; INNER]);
        for row in (0..INNER).map(|row| value(channel, row)) {
            for column in 0..INNER {
                sums[column] += row[column];
                squares[column] += row[column] * row[column];
            }
        }
        (mean(squares) - mean(sums).powi(2) / INNER as f32) / INNER as f32
    };
    let all = |value: &dyn Fn(usize, usize) -> [f32; INNER]| mean((0..3).map(|channel| variance(value, channel)));
    let row = |plane: &[f32], row: usize, shift: usize| -> [f32; INNER] {
        let points = &plane[(row + shift / 3) * PATTERN_SIDE + 1 + shift % 3..][..INNER];
        std::array::from_fn(|column| points[column])
    };
    let apart = |shift: &usize| {
        -all(&|channel, at| {
            let (a, b) = (row(&a[channel], at, UNSHIFTED), row(&b[channel], at, *shift));
            std::array::from_fn(|column| a[column] - b[column])
        })
    };
    let (shift, nearness) = best(0..SHIFTS, apart).unwrap_or_default();
    -nearness
        / (all(&|channel, at| row(&a[channel], at, UNSHIFTED))
            + all(&|channel, at| row(&b[channel], at, shift))
            + PLAIN)
}

#[cfg(test)]
mod tests {
    use vision::Points;

    use super::*;
    use crate::grouping::by_tubefuls;

    #[test]
    fn patterns_outrank_a_slope_of_light_across_one_colour() {
        let striped = |upright: bool| Sample {
            pattern: (0..PATTERN_SIDE * PATTERN_SIDE)
                .map(|at| [80.0 * (if upright { at % PATTERN_SIDE } else { at / PATTERN_SIDE } / 4 % 2) as f32; 3])
                .collect(),
            ..Sample::default()
        };
        let cells: Vec<Sample> = (0..8).map(|cell| striped(cell % 2 == 0)).collect();
        let shades: Vec<[f32; 3]> = (0..8).map(|cell| [if cell < 4 { 60.0 } else { 62.0 }, 0.0, 0.0]).collect();
        let patterns = Patterns::of(&cells.iter().collect::<Vec<_>>());
        let groupings = by_tubefuls(&Points::new(&shades).further(|a, b| patterns.between(a, b)), 4);
        let [groups] = &groupings[..] else { panic!("{groupings:?}") };
        assert_eq!(groups.len(), 2);
        assert!(groups.iter().all(|group| group.iter().all(|cell| cell % 2 == group[0] % 2)));
    }
}
