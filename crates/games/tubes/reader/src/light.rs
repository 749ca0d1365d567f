//! Taking glare and uneven light out of the cells' colours.

use vision::{Lab, linear_from_srgb};

use crate::column::Sample;
use crate::contents::Places;
use crate::scene::UNIT;
use crate::stats::{Rgb, best, mean, mean_colour, median, quantile};

/// A colour in a space where one step is about as visible among vivid colours as among greys. In plain CIELAB one
/// vivid blue varies more than two greys differ.
pub(crate) type Shade = [f32; 3];

/// How far around a cell the backdrop tells of its glare, in pixels.
const GLARE_REACH: f32 = 1.5 * UNIT;

/// What the spread of the hidden cells counts for against that of the colours. They alone are known to be alike.
const MASKS_WEIGHT: f32 = 3.0;

/// One cell's light, and what may have changed it.
struct Lit {
    linear: Rgb,
    /// How much brighter the backdrop is here than at its darkest, in linear light.
    glare: f32,
    /// From -1 to 1 across the board.
    at: (f32, f32),
}

/// The share of the backdrop's brightening that is glare, then the gain's slope in x and in y, and its curvature.
type Lighting = [f32; 4];

fn linear(colour: Rgb) -> Rgb {
    colour.map(|level| {
        let (low, share) = (level as u8, level.fract());
        linear_from_srgb(low) * (1.0 - share) + linear_from_srgb(low.saturating_add(1)) * share
    })
}

impl Lit {
    fn shade(&self, [glare, across, down, curve]: Lighting) -> Shade {
        /// Light added to every channel, so that noise in a nearly black one is not blown up.
        const VEIL: f32 = 0.012;
        const CHROMA_KNEE: f32 = 40.0;
        let (x, y) = self.at;
        let gain = 1.0 + across * x + down * y + curve * (x * x + y * y - 0.6);
        let lab = Lab::from_linear(self.linear.map(|light| ((light - glare * self.glare) * gain).max(0.0) + VEIL));
        let chroma = lab.chroma().max(0.01);
        let squeeze = CHROMA_KNEE * (chroma / CHROMA_KNEE).ln_1p() / chroma;
        [0.85 * lab.l, lab.a * squeeze, lab.b * squeeze]
    }
}

/// The colours of the `seen` and then the `hidden` cells under even light, and the glare that was taken from each,
/// unless the light was even already.
///
/// The lighting chosen brings each seen cell closest to about `mates` others, and all hidden cells to one colour.
pub(crate) fn even_shades(
    seen: &[&Sample],
    hidden: &[&Sample],
    colour: fn(&Sample) -> Rgb,
    places: &Places,
    mates: usize,
) -> (Vec<Shade>, Option<Vec<f32>>) {
    let cells = [seen, hidden].concat();
    let backdrop: Vec<((f32, f32), f32)> = places
        .samples
        .iter()
        .copied()
        .flatten()
        .flat_map(|sample| {
            [0, 1].map(|side| {
                ((sample.at.0 + (side as f32 - 0.5) * 1.3 * UNIT, sample.at.1), mean(linear(sample.beside[side])))
            })
        })
        .collect();
    let around = |(x, y): (f32, f32)| {
        median(backdrop.iter().filter(|(at, _)| (at.0 - x).hypot(at.1 - y) < GLARE_REACH).map(|&(_, light)| light))
    };
    let brightness: Vec<f32> = cells.iter().map(|cell| around(cell.at)).collect();
    let darkest = quantile(brightness.iter().copied(), 0.1);
    let middle = (mean(cells.iter().map(|cell| cell.at.0)), mean(cells.iter().map(|cell| cell.at.1)));
    let reach = cells.iter().map(|cell| (cell.at.0 - middle.0).hypot(cell.at.1 - middle.1)).fold(4.0 * UNIT, f32::max);
    let lit: Vec<Lit> = cells
        .iter()
        .zip(brightness)
        .map(|(cell, brightness)| Lit {
            linear: linear(colour(cell)),
            glare: brightness - darkest,
            at: ((cell.at.0 - middle.0) / reach, (cell.at.1 - middle.1) / reach),
        })
        .collect();

    let shades = |lighting: Lighting| lit.iter().map(|cell| cell.shade(lighting)).collect::<Vec<_>>();
    let merit = |lighting: &Lighting| {
        let unevenness: f32 = lighting[1..].iter().map(|slope| slope.abs()).sum();
        let shades = shades(*lighting);
        let (seen, hidden) = shades.split_at(seen.len());
        -(looseness(seen, mates) + MASKS_WEIGHT * spread(hidden)) * (1.0 + 0.25 * unevenness + 0.02 * lighting[0])
    };
    let mut lighting = [0.0; 4];
    // Light that is even already could only be bent to pull a lone colour towards another.
    let rounds: &[(f32, f32)] = if is_even(&shades(lighting), &lit) { &[] } else { &[(0.5, 0.1), (0.2, 0.04)] };
    for &(glare_step, gain_step) in rounds {
        for (index, step) in [glare_step, gain_step, gain_step, gain_step].into_iter().enumerate() {
            let trials = [0.0, 1.0, -1.0, 2.0, -2.0]
                .map(|steps| std::array::from_fn(|at| lighting[at] + if at == index { steps * step } else { 0.0 }));
            lighting = best(trials.into_iter().filter(|trial: &Lighting| trial[0] >= 0.0), merit)
                .map_or(lighting, |(trial, _)| trial);
        }
    }
    (shades(lighting), (!rounds.is_empty()).then(|| lit.iter().map(|cell| cell.glare * lighting[0]).collect()))
}

/// Whether most cells have an exact twin on the far side of the board.
fn is_even(shades: &[Shade], lit: &[Lit]) -> bool {
    /// The most that exact twins differ by, and the least that they stand apart, in half boards.
    const TWINS: (f32, f32) = (0.35, 0.5);
    let cells = || shades.iter().zip(lit);
    let has_twin = |(shade, cell): &(&Shade, &Lit)| {
        cells().any(|(other, far)| {
            (0..3).all(|axis| (shade[axis] - other[axis]).abs() < TWINS.0)
                && (cell.at.0 - far.at.0).hypot(cell.at.1 - far.at.1) > TWINS.1
        })
    };
    5 * cells().filter(has_twin).count() > 3 * shades.len()
}

/// The mean distance from a shade to its nearest few. Far ones are another colour, and count no more for being further.
fn looseness(shades: &[Shade], mates: usize) -> f32 {
    // With cells hidden, many colours are alone, and must gain nothing by being pulled towards another.
    let far = if mates == 1 { 6.0 } else { 14.0 };
    let mut distances = Vec::new();
    mean(shades.iter().map(|a| {
        distances.clear();
        distances.extend(shades.iter().map(|b| (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>()));
        let nearest = mates.min(distances.len() - 1);
        distances.select_nth_unstable_by(nearest, f32::total_cmp);
        0.3 + distances[..=nearest].iter().map(|squared| squared.sqrt().min(far)).sum::<f32>() / nearest.max(1) as f32
    }))
}

/// The mean distance of shades from their middle.
fn spread(shades: &[Shade]) -> f32 {
    let middle = mean_colour(shades);
    mean(shades.iter().map(|shade| (0..3).map(|axis| (shade[axis] - middle[axis]).powi(2)).sum::<f32>().sqrt()))
}

/// A colour as it was seen, with nothing taken out.
pub(crate) fn plain_shade(colour: Rgb) -> Shade {
    Lit { linear: linear(colour), glare: 0.0, at: (0.0, 0.0) }.shade([0.0; 4])
}
