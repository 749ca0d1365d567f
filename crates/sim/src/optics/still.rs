//! The bed and the tablet with nothing in the way, kept from frame to frame.

use super::Light;
use super::light::Tone;
use super::obstacles::{blend, box_distance};
use super::sight::Sight;
use crate::placement::Placement;
use crate::screen::{self, Area, HEIGHT, PIXELS_PER_MM, SCREEN_MM, STRIDE, Screen, Spot, WIDTH};

const BEZEL_MM: f32 = 8.0;
const RIM_MM: f32 = 0.7;
const CORNER_MM: f32 = 9.0;
const PLYWOOD: [f32; 3] = [0.66, 0.47, 0.27];
const ALUMINIUM: [f32; 3] = [0.5, 0.51, 0.54];

pub struct Still {
    pub placement: Placement,
    pub light: Light,
    pub tone: Tone,
    pub pixels: Vec<[u8; 3]>,
    reflections: Vec<u16>,
}

impl Still {
    /// The scene with the screen still dark.
    pub fn new(sight: &Sight, placement: Placement, light: Light) -> Self {
        let tone = Tone::new(&light);
        let on_screen = placement.screen_from_table();
        let half = SCREEN_MM.map(|side| side / 2.0);
        let reflections: Vec<u16> = sight.rays.iter().map(|ray| light.reflection(ray.table)).collect();
        let pixels = sight.rays.iter().zip(&reflections).map(|(ray, &reflection)| {
            let [x, y] = on_screen(ray.table);
            let outside = box_distance([x - half[0], y - half[1]], half.map(|side| side + BEZEL_MM), CORNER_MM);
            let glass = || tone.screen(0, reflection, ray.vignette);
            let rim = || tone.matt(ALUMINIUM, ray.vignette);
            let bed = || {
                let shade = (0.55 + 0.15 * outside).min(1.0) * f32::from(ray.grain) / 128.0;
                tone.matt(PLYWOOD.map(|albedo| albedo * shade), ray.vignette)
            };
            if outside < 0.0 {
                glass()
            } else if outside < RIM_MM {
                blend(glass(), rim(), outside / RIM_MM)
            } else if outside < 2.0 * RIM_MM {
                blend(rim(), bed(), outside / RIM_MM - 1.0)
            } else {
                bed()
            }
        });
        Self { placement, light, pixels: pixels.collect(), tone, reflections }
    }

    /// Looks again at these parts of the screen.
    pub fn refresh(&mut self, sight: &Sight, screen: &Screen, changed: &[Area]) {
        let on_screen = self.placement.screen_from_table();
        for tile in &sight.tiles {
            let seen = Area::around(on_screen(tile.centre), [2.0 * (tile.radius + 1.0 / PIXELS_PER_MM); 2]);
            if !changed.iter().any(|area| area.meets(&seen)) {
                continue;
            }
            for span in tile.spans(sight.lens.size[0]) {
                let inputs = sight.rays[span.clone()].iter().zip(&self.reflections[span.clone()]);
                for (pixel, (ray, &reflection)) in self.pixels[span].iter_mut().zip(inputs) {
                    if let Some(colour) = sample(screen.pixels(), on_screen(ray.table)) {
                        *pixel = self.tone.screen(colour, reflection, ray.vignette);
                    }
                }
            }
        }
    }
}

/// The screen's colour at a spot, interpolated, if the spot is on it.
#[inline]
fn sample(pixels: &[u32], spot: Spot) -> Option<u32> {
    // In 256ths of a pixel from the middle of the border's first pixel. A negative number wraps out of range.
    let fixed = |mm: f32| (mm * (256.0 * PIXELS_PER_MM) + 128.0) as i32 as u32;
    let (x, y) = (fixed(spot[0]), fixed(spot[1]));
    let (column, row) = ((x >> 8) as usize, (y >> 8) as usize);
    if column > WIDTH || row > HEIGHT {
        return None;
    }
    let square = &pixels[row * STRIDE + column..][..STRIDE + 2];
    let upper = screen::mix(square[0], square[1], x & 255);
    let lower = screen::mix(square[STRIDE], square[STRIDE + 1], x & 255);
    Some(screen::mix(upper, lower, y & 255))
}
