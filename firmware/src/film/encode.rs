//! A small GIF from noisy frames: one palette, and in each frame only the pixels that really changed.

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use tiny_skia::Pixmap;

use super::markup::INKS;

/// The index that leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// A change of a channel up to this is the camera's noise.
const NOISE: u8 = 9;
/// Runs compress, so a pixel repeats its neighbour's index until the fading sum of the run's errors passes this.
/// Noise cancels in that sum, and a steady error of four levels does not.
const MOST_DRIFT: i16 = 11;
/// How many frames the palette is learnt from, and from one pixel in how many of each.
const SAMPLING: (usize, usize) = (12, 13);
/// In hundredths of a second: the first frame, each of the rest, and the last.
const DELAYS: [u16; 3] = [100, 10, 300];

type Rgba = [u8; 4];

struct Palette {
    colours: Vec<[u8; 3]>,
    /// The nearest colour for each of 64 levels a channel, filled in when first needed.
    nearest: Vec<u8>,
}

/// A looping GIF of `count` frames of one size.
pub fn gif(count: usize, draw: impl Fn(usize) -> Pixmap) -> Result<Vec<u8>, EncodingError> {
    let samples: Vec<Pixmap> = (0..count).rev().step_by(count.div_ceil(SAMPLING.0)).map(&draw).collect();
    let (width, height) = (samples[0].width() as u16, samples[0].height() as u16);
    let mut palette = Palette::learn(&samples);
    let mut encoder = Encoder::new(Vec::new(), width, height, palette.colours.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    // Each pixel as it was when last written. With no alpha at first, all differ from the first frame.
    let mut written = vec![[0; 4]; usize::from(width) * usize::from(height)];
    for number in 0..count {
        let (mut run, mut drift) = (0, [0; 3]);
        let index = |(&pixel, written): (&Rgba, &mut Rgba)| {
            if (0..4).all(|channel| pixel[channel].abs_diff(written[channel]) <= NOISE) {
                return UNCHANGED;
            }
            *written = pixel;
            let colour = palette.colours[usize::from(run)];
            drift = [0, 1, 2].map(|at| drift[at] * 3 / 4 + i16::from(pixel[at]) - i16::from(colour[at]));
            if drift.iter().any(|drift| drift.abs() > MOST_DRIFT) {
                (run, drift) = (palette.index_of(pixel), [0; 3]);
            }
            run
        };
        let buffer = draw(number).data().as_chunks().0.iter().zip(&mut written).map(index).collect();
        let delay = DELAYS[if number + 1 == count { 2 } else { number.min(1) }];
        let (dispose, transparent) = (DisposalMethod::Keep, Some(UNCHANGED));
        encoder.write_frame(&Frame { width, height, buffer, delay, dispose, transparent, ..Frame::default() })?;
    }
    encoder.into_inner()
}

impl Palette {
    fn learn(frames: &[Pixmap]) -> Self {
        let pixels = frames.iter().flat_map(|frame| frame.data().as_chunks::<4>().0.iter().step_by(SAMPLING.1));
        let pixels: Vec<u8> = pixels.flatten().copied().collect();
        let learnt = NeuQuant::new(2, usize::from(UNCHANGED) - INKS.len(), &pixels).color_map_rgb();
        let colours = INKS.iter().chain(learnt.as_chunks().0).copied().collect();
        Self { colours, nearest: vec![UNCHANGED; 1 << 18] }
    }

    fn index_of(&mut self, pixel: Rgba) -> u8 {
        let slot = &mut self.nearest[pixel[..3].iter().fold(0, |key, &level| key << 6 | usize::from(level >> 2))];
        if *slot == UNCHANGED {
            let gap = |colour: &[u8; 3]| -> u32 {
                (0..3).map(|channel| u32::from(colour[channel].abs_diff(pixel[channel])).pow(2)).sum()
            };
            *slot =
                (0..UNCHANGED).zip(&self.colours).min_by_key(|(_, colour)| gap(colour)).map_or(0, |(index, _)| index);
        }
        *slot
    }
}
