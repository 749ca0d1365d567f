//! sRGB, linear light and CIELAB.

use std::sync::LazyLock;

/// A colour in CIELAB under D65, where equal distances look about equally different.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lab {
    /// Lightness, from 0 for black to 100 for white.
    pub l: f32,
    /// Green (negative) to red.
    pub a: f32,
    /// Blue (negative) to yellow.
    pub b: f32,
}

/// The light of an sRGB level, with white as 1.
#[inline]
pub fn linear_from_srgb(level: u8) -> f32 {
    static LIGHT: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|level| {
            let coded = level as f32 / 255.0;
            if coded <= 0.04045 { coded / 12.92 } else { ((coded + 0.055) / 1.055).powf(2.4) }
        })
    });
    LIGHT[usize::from(level)]
}

/// The sRGB level nearest to an amount of light.
pub fn srgb_from_linear(light: f32) -> u8 {
    let coded = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (coded * 255.0).round() as u8
}

impl Lab {
    /// The colour of an sRGB pixel.
    pub fn from_srgb(srgb: [u8; 3]) -> Self {
        Self::from_linear(srgb.map(linear_from_srgb))
    }

    /// The colour of linear red, green and blue light.
    pub fn from_linear([red, green, blue]: [f32; 3]) -> Self {
        let compress = |t: f32| if t > 0.008_856 { t.cbrt() } else { 7.787 * t + 16.0 / 116.0 };
        let x = compress(0.433_95 * red + 0.376_21 * green + 0.189_84 * blue);
        let y = compress(0.212_67 * red + 0.715_16 * green + 0.072_17 * blue);
        let z = compress(0.017_76 * red + 0.109_47 * green + 0.872_77 * blue);
        Self { l: 116.0 * y - 16.0, a: 500.0 * (x - y), b: 200.0 * (y - z) }
    }

    /// ΔE (CIE 1976): about 2 is just noticeable.
    pub fn distance(self, other: Self) -> f32 {
        ((self.l - other.l).powi(2) + (self.a - other.a).powi(2) + (self.b - other.b).powi(2)).sqrt()
    }

    /// How far from grey the colour is.
    pub fn chroma(self) -> f32 {
        self.a.hypot(self.b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_and_red_have_their_textbook_values() {
        assert!(Lab::from_srgb([255; 3]).distance(Lab { l: 100.0, a: 0.0, b: 0.0 }) < 0.05);
        assert!(Lab::from_srgb([255, 0, 0]).distance(Lab { l: 53.24, a: 80.09, b: 67.20 }) < 0.1);
    }

    #[test]
    fn every_level_survives_a_trip_through_linear_light() {
        assert!((0..=255).all(|level| srgb_from_linear(linear_from_srgb(level)) == level));
    }
}
