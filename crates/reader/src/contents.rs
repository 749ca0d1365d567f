//! Which places are filled, which of those are hidden, and whether they hold water or balls.

use puzzle::Rule;

use crate::column::{Column, Sample, lightness};
use crate::levels::Comb;
use crate::scene::UNIT;
use crate::stats::{Rgb, apart, best, dot, mean, mean_colour, median, median_colour, minus, quantile, vividness};

/// How far from empty, in levels, a place must look to count as filled. Each is tried, likeliest first.
const FILLED_FROM: [f32; 4] = [17.0, 10.0, 28.0, 42.0];
/// The least contrast of a "?", in levels.
const LEAST_INK: f32 = 22.0;
/// A colour less vivid than this, in levels, may be the grey of a hidden cell.
const GREY: f32 = 38.0;

/// Every place of every tube, cut by one comb.
pub(crate) struct Places {
    pub samples: Vec<Vec<Sample>>,
    /// How far each looks from empty, in levels.
    pub fullness: Vec<Vec<f32>>,
    /// How far each looks from what is above it.
    step: Vec<Vec<f32>>,
}

/// What empty glass looks like.
struct Empty {
    /// If it is opaque.
    colour: Rgb,
    /// What it adds to the backdrop, if it is clear.
    tint: Rgb,
}

impl Empty {
    /// Taken from the top of the tubes, which is empty in at least one. Of the looks there, the one nearest to the
    /// backdrop is empty glass.
    fn of(samples: &[Vec<Sample>]) -> Self {
        let tops: Vec<(Rgb, Rgb)> = samples
            .iter()
            .filter_map(|tube| tube.last())
            .map(|top| {
                let nearer = best(top.beside, |&beside| -apart(top.colour, beside)).unwrap_or_default().0;
                (top.colour, minus(top.colour, nearer))
            })
            .collect();
        let (_, faintest) =
            best(tops.iter().copied(), |top| -apart(top.1, [0.0; 3]) - 0.5 * vividness(top.1)).unwrap_or_default().0;
        let (colours, tints): (Vec<Rgb>, Vec<Rgb>) =
            tops.into_iter().filter(|top| apart(top.1, faintest) < 10.0).unzip();
        Self { colour: median_colour(&colours), tint: median_colour(&tints) }
    }

    fn distance(&self, sample: &Sample) -> f32 {
        let backdrops = [sample.beside[0], sample.beside[1], mean_colour(&sample.beside)];
        let through = backdrops.map(|backdrop| contrast(minus(sample.colour, backdrop), self.tint));
        through.into_iter().fold(contrast(sample.colour, self.colour), f32::min)
    }
}

/// A difference in levels that counts hue more than lightness, since light and reflections change lightness.
fn contrast(a: Rgb, b: Rgb) -> f32 {
    apart(a, b).max(0.6 * vividness(minus(a, b)))
}

impl Places {
    pub fn of(columns: &[Column], comb: &Comb) -> Self {
        let sample = |column: &Column| -> Vec<Sample> {
            comb.bounds
                .windows(2)
                .take(comb.levels_in(column.height))
                .map(|pair| column.sample(pair[0], pair[1].min(column.height)))
                .collect()
        };
        let samples: Vec<Vec<Sample>> = columns.iter().map(sample).collect();
        let empty = Empty::of(&samples);
        let fullness = samples.iter().map(|tube| tube.iter().map(|sample| empty.distance(sample)).collect()).collect();
        let steps = |tube: &Vec<Sample>| {
            let above =
                |level: usize| tube.get(level + 1).map_or(f32::MAX, |above| contrast(tube[level].colour, above.colour));
            (0..tube.len()).map(above).collect()
        };
        Self { step: samples.iter().map(steps).collect(), samples, fullness }
    }

    /// The ways to say how many cells each tube holds, among the lowest `capacities` places of each.
    pub fn fills(&self, capacities: &[usize]) -> Vec<Vec<usize>> {
        let mut ways: Vec<Vec<usize>> = Vec::new();
        for least in FILLED_FROM {
            let fill = |(tube, &capacity): (usize, &usize)| {
                let is_top = |&level: &usize| {
                    self.fullness[tube][level] > least
                        && (level + 1 == capacity || self.step[tube][level] > 0.7 * least)
                };
                (0..capacity).rev().find(is_top).map_or(0, |level| level + 1)
            };
            let way = capacities.iter().enumerate().map(fill).collect();
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        ways
    }

    /// The ways to say which filled cells are hidden, likeliest first. The top cell of a tube never is.
    pub fn masks(&self, fills: &[usize]) -> Vec<Vec<Vec<bool>>> {
        let tops = || self.samples.iter().zip(fills).filter(|(_, fill)| **fill > 0).map(|(tube, fill)| &tube[fill - 1]);
        let mask = |is_hidden: &dyn Fn(&Sample) -> bool| -> Vec<Vec<bool>> {
            self.samples.iter().zip(fills).map(|(tube, &fill)| tube[..fill].iter().map(is_hidden).collect()).collect()
        };
        let usual_ink = median(tops().map(|top| top.ink));
        let inked = mask(&|sample| sample.ink > LEAST_INK + 2.0 * usual_ink);
        // Where every cell bears a symbol or a shine, only its greyness tells a "?" apart.
        let grey = mask(&|sample| sample.ink > LEAST_INK && vividness(sample.colour) < GREY);
        let none = mask(&|_| false);
        let buried = |mask: &Vec<Vec<bool>>| mask.iter().all(|tube| tube.last() != Some(&true));
        let mut ways = if usual_ink < 0.5 * LEAST_INK { vec![inked, grey] } else { vec![inked, none, grey] };
        ways.retain(buried);
        ways.dedup();
        ways
    }
}

/// Whether a tube bears a padlock or a plus sign: something on its axis, clear of both ends, with empty glass below
/// or above it.
pub(crate) fn bears_icon(column: &Column, places: &Places, tube: usize) -> bool {
    /// In levels.
    const CONTRAST: f32 = 32.0;
    let (low, high) = (0.3 * UNIT, column.height - 0.45 * UNIT);
    let glass = column.inside(low, high);
    let stands_out = |up: &i32| {
        let up = *up as f32;
        let differs = |colour: Rgb| {
            column.beside(up - 2.0, up + 2.0).iter().chain([&glass]).all(|&other| apart(colour, other) > CONTRAST)
        };
        let beyond_highlight = |out: f32| {
            (lightness(column.colour(out, up)) - lightness(column.colour(out, (up + UNIT).min(high)))).abs() > 12.0
                || up + UNIT > high
        };
        [-2.0, 0.0, 2.0].into_iter().filter(|&out| differs(column.colour(out, up)) && beyond_highlight(out)).count()
            >= 2
    };
    let rows = (low as i32..high as i32).filter(stands_out).count() as f32;
    let floor_is_bare = places.fullness[tube].first().is_some_and(|&fullness| fullness < FILLED_FROM[0]);
    let at_most_one_filled = places.fullness[tube].iter().filter(|&&fullness| fullness > FILLED_FROM[0]).count() <= 1;
    floor_is_bare && at_most_one_filled && (0.15 * UNIT..1.3 * UNIT).contains(&rows)
}

/// How wide the cells are near their top and bottom, as a share of their width in the middle.
///
/// A pixel belongs to the cell if its colour follows the cell's from one cell to the next, whatever the shading.
pub(crate) fn squareness(columns: &[Column], places: &Places, comb: &Comb, cells: &[(usize, usize)]) -> f32 {
    // The foot makes any bottom cell round.
    let upper: Vec<(usize, usize)> = cells.iter().copied().filter(|cell| cell.1 > 0).collect();
    let colour = |&(tube, level): &(usize, usize)| places.samples[tube][level].colour;
    let usual = mean_colour(&upper.iter().map(colour).collect::<Vec<_>>());
    let follows = |out: f32, up: f32| {
        mean(
            upper
                .iter()
                .map(|cell| dot(minus(colour(cell), usual), columns[cell.0].colour(out, comb.middle(cell.1) + up))),
        )
    };
    let width = |share: f32| {
        let row: Vec<f32> = (-18..=18).map(|out| follows(out as f32, share * comb.pitch)).collect();
        (row.clone(), quantile(row, 0.7))
    };
    let full = [-0.15, 0.0, 0.15].map(|share| width(share).1).into_iter().fold(1.0, f32::max);
    let extent = |share: f32| {
        let row = width(share).0;
        let inside = |value: &f32| *value > 0.5 * full;
        row.iter()
            .rposition(inside)
            .zip(row.iter().position(inside))
            .map_or(0.0, |(last, first)| (last - first + 1) as f32)
    };
    // Slide a window of most of a pitch, since the comb need not be centred on the cells.
    let ends = [-0.08, -0.04, 0.0, 0.04, 0.08].map(|shift| (extent(shift - 0.4) + extent(shift + 0.4)) / 2.0);
    quantile(ends, 1.0) / [-0.15, 0.0, 0.15].map(extent).into_iter().fold(1.0, f32::max)
}

/// The rule that cells of this [`squareness`] are played by. A disc gives 0.6 or less, and a band nearly 1.
pub(crate) fn rule_of(squareness: f32) -> Rule {
    if squareness < 0.76 { Rule::Ball } else { Rule::Water }
}

/// A ball that hovers over a tube's contents, and how clearly it is round.
pub(crate) fn hovering_ball(
    column: &Column,
    comb: &Comb,
    fill: usize,
    edge_at: &dyn Fn(f32, f32) -> vision::Edge,
) -> Option<(Sample, f32)> {
    let lowest = comb.bounds[fill] + 0.7 * comb.pitch;
    let places = (lowest as i32..(column.height + 2.2 * comb.pitch) as i32)
        .flat_map(|up| (10..=16).map(move |radius| (up as f32, radius as f32)));
    let roundness = |&(up, radius): &(f32, f32)| {
        mean((0..16).map(|step| {
            let angle = step as f32 * std::f32::consts::TAU / 16.0;
            let (x, y) = column.place(radius * angle.cos(), up + radius * angle.sin());
            let edge = edge_at(x, y);
            edge.upright * (2.0 * angle).cos() - edge.slant * (2.0 * angle).sin()
        }))
    };
    let ((up, _), roundness) = best(places, roundness)?;
    (roundness > 0.55).then(|| (column.sample(up - comb.pitch / 2.0, up + comb.pitch / 2.0), roundness))
}
