//! Where the boundaries between cells lie: a comb of one pitch, the same in every tube.

use crate::column::Column;
use crate::scene::UNIT;
use crate::stats::{Rgb, apart, best, dot, mean, mean_colour, median, median_colour, minus, quantile};

/// The heights that a cell may have, in cell widths.
const PITCHES: [f32; 2] = [0.36, 3.4];
/// The heights that the bottom cell may have with the glass under it, in pitches.
const BOTTOM_CELLS: [f32; 2] = [0.62, 1.75];
/// Rows at each end of a tube that are glass rather than contents.
const GLASS: usize = 3;
/// The share of a pitch that may lie between one cell and the next: none for water, some for balls.
const GAPS: [f32; 4] = [0.0, 0.16, 0.34, 0.5];
/// The share of the variation that no comb is expected to explain.
const UNEXPLAINABLE: f32 = 0.012;
/// What each level costs, against the logarithm of what is left unexplained. A finer comb always fits at least as well.
const LEVEL_COST: f32 = 0.11;
/// What a bottom cell of twice the usual height costs.
const ODD_BOTTOM_COST: f32 = 1.0;
/// The usual height of a cell in tube widths, and what it costs to be e times taller or flatter.
const USUAL_PITCH: f32 = 0.8;
const ODD_PITCH_COST: f32 = 0.5;
/// What marks that repeat at the comb's pitch are worth.
const RHYTHM_WORTH: f32 = 1.6;
/// Combs that cost this much more than the best are dropped.
const WORST_EXTRA_COST: f32 = 0.8;
const MOST_COMBS: usize = 5;
/// The rhythm of marks that stand one to a cell.
pub(crate) const IN_STEP: f32 = 0.45;

/// One way to cut the tubes into levels.
#[derive(Clone, Debug)]
pub(crate) struct Comb {
    pub pitch: f32,
    /// The height of each boundary above the foot, starting with the floor of the bottom cell.
    pub bounds: Vec<f32>,
    /// The share of the pitch that lies between one cell and the next.
    gap: f32,
    /// From -1 to 1: how well marks inside the tubes (balls, symbols, lines) repeat at this pitch.
    pub rhythm: f32,
    /// How much better they repeat at some other pitch.
    pub missed_rhythm: f32,
    pub cost: f32,
}

impl Comb {
    pub fn middle(&self, level: usize) -> f32 {
        (self.bounds[level] + self.bounds[level + 1]) / 2.0
    }

    /// The middle of each level if all were equally tall, as balls are.
    pub fn even_middles(&self) -> Vec<f32> {
        let starts = self.bounds.iter().enumerate().skip(1).map(|(level, bound)| bound - level as f32 * self.pitch);
        let start = median(starts);
        (0..self.bounds.len()).map(|level| start + (level as f32 + 0.5) * self.pitch).collect()
    }

    /// The same tubes, cut evenly at another pitch.
    pub fn recut(&self, floor: f32, pitch: f32) -> Self {
        let top = self.bounds[self.bounds.len() - 1] + pitch;
        let bounds =
            (0..).map(|level| (floor + level as f32 * pitch).max(0.0)).take_while(|&bound| bound < top + pitch);
        Self { pitch, bounds: bounds.collect(), ..self.clone() }
    }

    /// How much more it costs than the plainest board's comb does.
    pub fn excess_cost(&self) -> f32 {
        self.cost - UNEXPLAINABLE.ln() + RHYTHM_WORTH
    }

    /// How many levels fit in a tube of this height.
    pub fn levels_in(&self, height: f32) -> usize {
        self.bounds[1..].iter().take_while(|&&bound| bound <= height + 0.22 * self.pitch).count()
    }
}

/// Running sums of how each tube's rows differ from the mean tube's, which leaves out the glass.
struct Sums {
    tubes: Vec<Vec<Rgb>>,
    total: f32,
}

impl Sums {
    fn new(columns: &[Column]) -> Self {
        let tallest = columns.iter().map(|column| column.profile.len()).max().unwrap_or(0);
        let row = |up: usize| columns.iter().filter_map(|column| column.profile.get(up).copied()).collect::<Vec<_>>();
        let usual: Vec<Rgb> = (0..tallest).map(|up| mean_colour(&row(up))).collect();
        let mut total = 1.0;
        let mut running = |column: &Column| {
            let mut sums = vec![[0.0; 3]];
            for (up, &colour) in column.profile[..column.profile.len() - GLASS].iter().enumerate() {
                let own = if up < GLASS { [0.0; 3] } else { minus(colour, usual[up]) };
                total += dot(own, own);
                sums.push([0, 1, 2].map(|channel| sums[up][channel] + own[channel]));
            }
            sums
        };
        let tubes = columns.iter().map(&mut running).collect();
        Self { tubes, total }
    }

    /// The share of all variation that one colour a tube explains between two heights.
    fn explained(&self, low: f32, high: f32) -> f32 {
        let (low, high) = (((low + 1.0) as usize).max(GLASS), ((high + 1.0) as usize).max(GLASS));
        let of_tube = |sums: &Vec<Rgb>| {
            let (low, high) = (low.min(sums.len() - 1), high.max(low).min(sums.len() - 1));
            let sum = minus(sums[high], sums[low]);
            dot(sum, sum) / (high - low).max(1) as f32
        };
        self.tubes.iter().map(of_tube).sum::<f32>() / self.total
    }
}

/// The combs that fit tubes of this usual size, best first.
pub(crate) fn combs(columns: &[Column], width: f32, height: f32, floor: f32) -> Vec<Comb> {
    let sums = Sums::new(columns);
    let tallest = columns.iter().map(|column| column.height).fold(0.0, f32::max);
    let marks = Marks::new(columns, height);
    let mut all = Vec::new();
    for pitch in (0..)
        .map(|step| PITCHES[0] * UNIT * 1.02_f32.powi(step))
        .take_while(|&pitch| pitch < (PITCHES[1] * UNIT).min(height / 2.5))
    {
        let rhythm = marks.own_rhythm(pitch);
        for first in (BOTTOM_CELLS[0] * pitch) as usize..=(BOTTOM_CELLS[1] * pitch) as usize {
            let first = floor + first as f32;
            let mut bounds = vec![(first - pitch).max(floor + 1.0)];
            bounds.extend(
                (0..).map(|level| first + level as f32 * pitch).take_while(|&bound| bound < tallest + 2.0 * pitch),
            );
            let explained = |gap: f32| {
                let inset = gap * pitch / 2.0;
                let bottom = sums.explained(floor, first - inset).max(sums.explained(bounds[0] + inset, first - inset));
                bottom
                    + bounds[1..].windows(2).map(|pair| sums.explained(pair[0] + inset, pair[1] - inset)).sum::<f32>()
            };
            let (gap, explained) = best(GAPS, |&gap| explained(gap)).unwrap_or_default();
            let unexplained = 1.0 - explained;
            // Half a gap may lie under the floor, where nothing differs from tube to tube.
            let bottom = (first - floor - 2.0) / pitch - 1.0;
            let odd_bottom = bottom.max(-bottom - gap / 2.0).max(0.0);
            let cost = (unexplained.max(0.0) + UNEXPLAINABLE).ln()
                + LEVEL_COST * height / pitch
                + ODD_BOTTOM_COST * odd_bottom
                + ODD_PITCH_COST * (pitch / (USUAL_PITCH * width)).ln().powi(2)
                - RHYTHM_WORTH * rhythm;
            bounds[0] = bounds[0].min((first - pitch).max(floor - gap * pitch / 2.0)).max(0.0);
            all.push(Comb { pitch, bounds, gap, rhythm, missed_rhythm: 0.0, cost });
        }
    }
    all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let limit = all.first().map_or(0.0, |comb| comb.cost + WORST_EXTRA_COST);
    let best_rhythm = all.iter().map(|comb| comb.rhythm).fold(0.0, f32::max);
    all.iter_mut().for_each(|comb| comb.missed_rhythm = best_rhythm - comb.rhythm);
    // Marks tell the pitch even where the colours mislead, as under a deep surface.
    let in_step = all.iter().find(|comb| comb.rhythm > IN_STEP && comb.missed_rhythm == 0.0).cloned();
    let mut distinct: Vec<Comb> = Vec::new();
    for comb in all.into_iter().take_while(|comb| comb.cost < limit).chain(in_step) {
        let same = |other: &Comb| {
            comb.bounds
                .iter()
                .zip(&other.bounds)
                .skip(1)
                .take_while(|pair| *pair.0 < height)
                .all(|(a, b)| (a - b).abs() < 0.4 * comb.pitch)
        };
        if (distinct.len() < MOST_COMBS || comb.missed_rhythm == 0.0) && !distinct.iter().any(same) {
            distinct.push(comb);
        }
    }
    distinct.iter_mut().filter(|comb| comb.gap < GAPS[2]).for_each(|comb| settle(comb, &sums));
    distinct
}

/// The height of a stem or a thick base: rows at the bottom that look the same in every tube.
pub(crate) fn floor(columns: &[Column], height: f32) -> f32 {
    /// The least spread between tubes, in levels, that liquid makes.
    const LIQUID_SPREAD: f32 = 14.0;
    /// Up to this many pixels are the glass itself.
    const THIN: f32 = 7.0;
    let spread = |up: usize| {
        let row: Vec<Rgb> = columns.iter().filter_map(|column| column.profile.get(up).copied()).collect();
        let usual = median_colour(&row);
        quantile(row.iter().map(|&colour| apart(colour, usual)), 0.9)
    };
    let lowest = (GLASS..height as usize / 2).find(|&up| spread(up).min(spread(up + 4)) > LIQUID_SPREAD);
    lowest.map(|up| up as f32).filter(|&up| up > THIN).map_or(0.0, |up| up - 2.0)
}

/// The edges inside the mean tube, row by row, less whatever runs all the way down.
struct Marks {
    rows: Vec<Vec<f32>>,
}

impl Marks {
    fn new(columns: &[Column], height: f32) -> Self {
        /// The gradient, in levels a pixel, at which a mark counts in full.
        const BOLD: f32 = 12.0;
        let at = |out: f32, up: f32| {
            let edges = columns
                .iter()
                .filter(|column| up < column.height - 5.0)
                .map(|column| column.edge(out * column.core, up));
            edges.fold([0.0; 2], |sum, edge| {
                let weight = (edge.strength / BOLD).min(1.0) / columns.len() as f32;
                [sum[0] + weight * edge.upright, sum[1] + weight * edge.slant]
            })
        };
        let row = |up: i32| (-4..=4).flat_map(|out| at(out as f32 / 4.5, up as f32)).collect();
        let mut rows: Vec<Vec<f32>> = (8..height as i32 - 6).map(row).collect();
        for line in 0..rows.first().map_or(0, Vec::len) {
            let usual = mean(rows.iter().map(|row| row[line]));
            rows.iter_mut().for_each(|row| row[line] -= usual);
        }
        Self { rows }
    }

    /// The rhythm, unless the marks repeat at half the pitch and so only happen to repeat at this one.
    fn own_rhythm(&self, pitch: f32) -> f32 {
        /// The rhythm at half the pitch, as a share of that at the whole, from which it is the marks' own.
        const HARMONIC: f32 = 0.75;
        let (whole, half) = (self.rhythm(pitch), self.rhythm(pitch / 2.0));
        if half > HARMONIC * whole { whole.min(0.0) } else { whole }
    }

    /// The correlation of the marks with themselves, one pitch on.
    fn rhythm(&self, pitch: f32) -> f32 {
        let product = |lag: usize| -> f32 {
            self.rows
                .iter()
                .zip(self.rows.iter().skip(lag))
                .flat_map(|(a, b)| a.iter().zip(b))
                .map(|(a, b)| a * b)
                .sum()
        };
        product(pitch.round() as usize) / (product(0) + 0.02 * self.rows.len() as f32)
    }
}

/// Lets each boundary move a little, since cells of one volume differ in height in a shaped glass.
fn settle(comb: &mut Comb, sums: &Sums) {
    for level in 1..comb.bounds.len() - 1 {
        let (below, here, above) = (comb.bounds[level - 1], comb.bounds[level], comb.bounds[level + 1]);
        let reach = (0.25 * comb.pitch) as i32;
        let gain = |&shift: &i32| {
            let bound = here + shift as f32;
            sums.explained(below, bound) + sums.explained(bound, above) - 0.002 * shift.abs() as f32
        };
        comb.bounds[level] += best(-reach..=reach, gain).map_or(0.0, |(shift, _)| shift as f32);
    }
}
