//! The gantry's colours in today's light, which show where it is even over a part of the screen that has just changed.

use crate::View;
use crate::view::{Rgb, UNSEEN};

/// Bits of each channel that tell colours apart.
const BITS: u32 = 4;
/// The share of the old counts kept at each view, so that a change of light is followed.
const KEPT: f32 = 0.6;
/// The share of the gantry, and of the rest, that any colour is granted, so that a new one says nothing.
const LEAST_SHARE: f32 = 0.002;

/// Square millimetres below which too little of the gantry has been seen to know its colours.
const LEAST_TOTAL: f32 = 300.0;
/// The share of the backdrop that changes between two looks, at most.
const CHANGES: f32 = 0.3;
/// The share of the calibrated shadow in which the backdrop still shows.
const OVERCLAIMED: f32 = 0.2;
/// The most that one pixel can say, in log odds: it may be a reflection, or lie on an edge.
const SURE: f32 = 3.0;

/// For each colour, how much of it has been seen on the gantry and how much off it.
#[derive(Clone, Debug)]
pub(crate) struct GantryColours(Vec<[f32; 2]>);

impl Default for GantryColours {
    fn default() -> Self {
        Self(vec![[0.0; 2]; 1 << (3 * BITS)])
    }
}

fn bin(colour: Rgb) -> usize {
    colour.iter().fold(0, |bin, &level| bin << BITS | usize::from(level >> (8 - BITS)))
}

impl GantryColours {
    /// Learns from a view in which the gantry is where its shadow says.
    pub fn learn(&mut self, view: &View) {
        self.0.iter_mut().flatten().for_each(|area| *area *= KEPT);
        for ((&colour, &on), &covered) in view.pixels.iter().zip(&view.shadow).zip(&view.covered) {
            if (on || !covered) && colour != UNSEEN {
                self.0[bin(colour)][usize::from(!on)] += 1.0 - KEPT;
            }
        }
    }

    /// What each colour says of the pixel that has it.
    pub fn odds(&self) -> Odds {
        let totals = [0, 1].map(|side| self.0.iter().map(|areas| areas[side]).sum::<f32>().max(LEAST_TOTAL));
        let odds = |areas: &[f32; 2]| {
            let [on, off] = [0, 1].map(|side| areas[side] / totals[side] + LEAST_SHARE);
            let against = |backdrop: f32| (OVERCLAIMED + (1.0 - OVERCLAIMED) * on / backdrop).ln().min(SURE);
            [1.0 - CHANGES, CHANGES * off, off].map(against)
        };
        Odds(self.0.iter().map(odds).collect())
    }
}

/// By colour: for a pixel that is as it was last seen, one that has changed, and one that has not been seen.
pub(crate) struct Odds(Vec<[f32; 3]>);

impl Odds {
    /// The log of the odds that a pixel lies under the gantry's shadow.
    pub fn of(&self, colour: Rgb, has_changed: Option<bool>) -> f32 {
        self.0[bin(colour)][has_changed.map_or(2, usize::from)]
    }
}
