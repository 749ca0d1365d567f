//! How each place will look once it is emptied. Under glare that is like no empty place elsewhere.

use geometry::{Picture, Point};
use image::RgbImage;
use reader::TubeShape;
use vision::Lab;

use crate::looks::Looks;

/// Tube widths from a tube's axis to just outside its glass.
const OUTSIDE: f64 = 0.65;
/// ΔE from every cell's look beyond which a pixel is the backdrop, rather than a close neighbour's liquid.
const UNLIKE_CELLS: f32 = 14.0;

/// By tube and level, the colours on either side.
pub(super) struct Backdrop(Vec<Vec<Vec<Lab>>>);

impl Backdrop {
    pub fn of(tubes: &[TubeShape], picture: &RgbImage, looks: &Looks) -> Self {
        let colour = |at: Point<Picture>| Some(Lab::from_srgb(picture.get_pixel_checked(at.x as u32, at.y as u32)?.0));
        let is_bare = |lab: &Lab| looks.nearest(*lab, |content| content.is_some()) > UNLIKE_CELLS;
        let of_tube = |tube: &TubeShape| {
            let across = (tube.outline[1] - tube.outline[0]) * OUTSIDE;
            let beside = |&slot: &Point<Picture>| {
                [slot - across, slot + across].into_iter().filter_map(colour).filter(is_bare).collect()
            };
            tube.slots.iter().map(beside).collect()
        };
        Self(tubes.iter().map(of_tube).collect())
    }

    /// ΔE from a colour to the nearer side of a place.
    pub fn distance(&self, tube: usize, level: usize, lab: Lab) -> f32 {
        self.0[tube][level].iter().map(|side| side.distance(lab)).fold(f32::INFINITY, f32::min)
    }
}
