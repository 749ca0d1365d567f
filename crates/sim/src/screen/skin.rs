//! The colours and proportions of each skin.

use super::pen::{Pen, Rgb, faded};
use super::{Area, SCREEN_MM};
use crate::{GameSetup, Skin};

const LIQUIDS: [Rgb; GameSetup::COLOURS] = [
    [226, 44, 52],   // red
    [44, 88, 232],   // blue
    [250, 222, 56],  // yellow
    [24, 142, 66],   // green
    [250, 138, 34],  // orange
    [132, 52, 200],  // purple
    [72, 206, 244],  // sky
    [252, 150, 196], // pink
    [150, 226, 66],  // lime
    [134, 82, 44],   // brown
    [146, 152, 162], // grey
    [222, 44, 168],  // magenta
    [14, 138, 146],  // teal
    [160, 244, 204], // mint
    [128, 128, 22],  // olive
    [178, 160, 252], // lavender
];

impl Skin {
    pub(crate) fn liquid(self, colour: u8) -> Rgb {
        let base = LIQUIDS[usize::from(colour) % LIQUIDS.len()];
        match self {
            Self::Midnight => base,
            Self::Paper => base.map(|level| (f32::from(level) * 0.9) as u8),
            Self::Lagoon => base.map(|level| (f32::from(level) * 0.92) as u8 + 18),
        }
    }

    /// The colour of outlines and words.
    pub(crate) fn ink(self) -> Rgb {
        match self {
            Self::Midnight => [206, 216, 242],
            Self::Paper => [62, 58, 74],
            Self::Lagoon => [224, 246, 240],
        }
    }

    /// The colour of buttons.
    pub(crate) fn accent(self) -> Rgb {
        match self {
            Self::Midnight => [84, 88, 196],
            Self::Paper => [204, 98, 70],
            Self::Lagoon => [226, 150, 52],
        }
    }

    /// The colour behind a "?".
    pub(crate) fn mask(self) -> Rgb {
        match self {
            Self::Midnight | Self::Lagoon => [58, 62, 78],
            Self::Paper => [84, 84, 92],
        }
    }

    /// The radius of a tube's bottom corners, in tube widths.
    pub(crate) fn roundness(self) -> f32 {
        match self {
            Self::Midnight | Self::Paper => 0.5,
            Self::Lagoon => 0.24,
        }
    }

    pub(super) fn draw_backdrop(self, pen: &mut Pen) {
        match self {
            Self::Midnight => {
                pen.gradient(Area::SCREEN, [[12, 16, 42], [38, 24, 72]]);
                let mut random = fastrand::Rng::with_seed(7);
                for _ in 0..70 {
                    let star = SCREEN_MM.map(|side| side * random.f32());
                    pen.disc(star, 0.15 + 0.25 * random.f32(), faded(self.ink(), random.u8(50..150)));
                }
            }
            Self::Paper => pen.gradient(Area::SCREEN, [[244, 240, 230], [228, 222, 208]]),
            Self::Lagoon => {
                pen.gradient(Area::SCREEN, [[16, 78, 98], [6, 34, 58]]);
                for (centre, radius) in [([20.0, 235.0], 70.0), ([120.0, 250.0], 95.0), ([150.0, 10.0], 55.0)] {
                    pen.disc(centre, radius, faded([90, 200, 190], 18));
                }
            }
        }
    }
}
