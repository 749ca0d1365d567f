//! How each place for a cell has looked with each thing in it.
//!
//! A place is compared first with its own past, which glare, vignetting and a picture behind the glass all leave alone.

use image::RgbImage;
use puzzle::{Board, Cell};
use reader::TubeShape;
use vision::{Lab, linear_from_srgb};
use watch::Spot;

use crate::boards::{Content, Slot, content};

/// ΔE within which a place is unchanged: above noise and drifting exposure, below the closest two colours of a game.
const SAME: f32 = 10.0;
/// ΔE from which a place has plainly changed.
const CHANGED: f32 = 14.0;
/// ΔE by which one colour varies across a screen.
const SPREAD: f32 = 22.0;
/// ΔE by which it may vary where glare falls on it.
const SPREAD_IN_GLARE: f32 = 42.0;
/// ΔE by which the nearest colour must beat the next to name an uncovered cell.
const CLEAR_LEAD: f32 = 5.0;

/// The sRGB colour of each place of each tube, where it is in view.
pub(crate) type Samples = Vec<Vec<Option<[u8; 3]>>>;

/// What an uncovered cell turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Uncovered {
    Known(u8),
    New,
}

/// How a place looked with something in it.
#[derive(Clone, Copy, Debug)]
struct Past {
    content: Content,
    lab: Lab,
    srgb: [u8; 3],
}

#[derive(Clone, Debug)]
pub(crate) struct Appearance {
    spots: Vec<Vec<Spot>>,
    /// By tube and level, with the latest last.
    seen: Vec<Vec<Vec<Past>>>,
    /// Places that show something other than the game, such as a smudge, and are never sampled.
    pub blind: Vec<Slot>,
}

impl Appearance {
    pub fn new(shapes: &[TubeShape]) -> Self {
        let spots: Vec<_> = shapes.iter().map(crate::layout::spots).collect();
        Self { seen: spots.iter().map(|tube| vec![Vec::new(); tube.len()]).collect(), spots, blind: Vec::new() }
    }

    /// For tests that make their own samples.
    #[cfg(test)]
    pub fn unplaced(board: &Board) -> Self {
        let seen = board.tubes.iter().map(|tube| vec![Vec::new(); tube.capacity]).collect();
        Self { seen, spots: Vec::new(), blind: Vec::new() }
    }

    /// The same looks, on tubes that now stand as `shapes`.
    pub fn moved_to(&self, shapes: &[TubeShape]) -> Self {
        Self { seen: self.seen.clone(), ..Self::new(shapes) }
    }

    pub fn is_blind(&self, tube: usize, level: usize) -> bool {
        self.blind.contains(&(tube, level))
    }

    /// Samples the places for which `in_view(tube, level)` holds.
    pub fn sample(&self, picture: &RgbImage, in_view: impl Fn(usize, usize) -> bool) -> Samples {
        let tube = |(tube, spots): (usize, &Vec<Spot>)| {
            spots
                .iter()
                .enumerate()
                .map(|(level, spot)| {
                    spot.colour(picture).filter(|_| in_view(tube, level) && !self.is_blind(tube, level))
                })
                .collect()
        };
        self.spots.iter().enumerate().map(tube).collect()
    }

    /// Remembers that `board` looks like `samples`.
    pub fn learn(&mut self, board: &Board, samples: &Samples) {
        for (tube, level, srgb) in visible(samples) {
            self.note(tube, level, content(board, tube, level), srgb);
        }
    }

    /// Remembers how one place looks with `content` in it.
    pub fn note(&mut self, tube: usize, level: usize, content: Content, srgb: [u8; 3]) {
        let past = &mut self.seen[tube][level];
        past.retain(|look| look.content != content);
        past.push(Past { content, lab: Lab::from_srgb(srgb), srgb });
    }

    /// ΔE to the nearest look, anywhere, of a content that `wanted` picks.
    pub fn nearest(&self, lab: Lab, wanted: impl Fn(Content) -> bool) -> f32 {
        let appearance = self.seen.iter().flatten().flatten().filter(|look| wanted(look.content));
        appearance.map(|look| look.lab.distance(lab)).fold(f32::INFINITY, f32::min)
    }

    /// The `colours` in order of how like a place's last look they have been.
    pub fn likeliest(&self, tube: usize, level: usize, mut colours: Vec<u8>) -> Vec<u8> {
        if let Some(&Past { lab: look, .. }) = self.seen[tube][level].last() {
            let distance = |&colour: &u8| self.nearest(look, |content| content == Some(Cell::Colour(colour)));
            colours.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
        colours
    }

    /// Whether a place no longer looks as it last did.
    pub fn has_changed(&self, tube: usize, level: usize, srgb: [u8; 3]) -> bool {
        self.seen[tube][level].last().is_none_or(|last| last.lab.distance(Lab::from_srgb(srgb)) > CHANGED)
    }

    /// Whether it has changed at all, as one does that a faded colour fills.
    pub fn has_stirred(&self, tube: usize, level: usize, srgb: [u8; 3]) -> bool {
        self.seen[tube][level].last().is_none_or(|last| last.lab.distance(Lab::from_srgb(srgb)) > SAME / 2.0)
    }

    /// The mean lightness of the places that were last seen filled.
    pub fn lightness(&self) -> f32 {
        let filled = self.seen.iter().flatten().filter_map(|past| past.last().filter(|last| last.content.is_some()));
        filled.clone().map(|last| last.lab.l).sum::<f32>() / filled.count().max(1) as f32
    }

    /// What a place of this colour plainly holds, of all that has been seen anywhere.
    pub fn classify(&self, srgb: [u8; 3]) -> Option<Content> {
        let lab = Lab::from_srgb(srgb);
        let all = self.seen.iter().flatten().flatten();
        let &Past { content: held, lab: look, .. } =
            all.min_by(|a, b| a.lab.distance(lab).total_cmp(&b.lab.distance(lab)))?;
        let distance = look.distance(lab);
        (distance < SPREAD && self.nearest(lab, |other| other != held) > distance + CLEAR_LEAD).then_some(held)
    }

    /// Whether a place that looked like `then` has plainly changed, and now looks empty.
    pub fn has_emptied(&self, then: [u8; 3], now: [u8; 3]) -> bool {
        Lab::from_srgb(then).distance(Lab::from_srgb(now)) > CHANGED && self.classify(now) == Some(None)
    }

    pub fn has_seen(&self, colour: u8) -> bool {
        self.seen.iter().flatten().flatten().any(|look| look.content == Some(Cell::Colour(colour)))
    }

    /// Whether a place of this colour can be holding `expected`.
    pub fn fits(&self, tube: usize, level: usize, expected: Content, srgb: [u8; 3]) -> bool {
        let lab = Lab::from_srgb(srgb);
        let latest = self.seen[tube][level].last().map(|last| (last.content, last.lab.distance(lab)));
        if latest.is_some_and(|(content, distance)| content == expected && distance < SAME) {
            return true;
        }
        let alike = self.nearest(lab, |content| content == expected);
        match latest {
            // What is behind an emptied place may never have been seen, so it need only have changed, and not to
            // a colour of the game's.
            Some((former, distance)) if former != expected && expected.is_none() => {
                let is_refilled =
                    || alike > SPREAD && self.nearest(lab, |it| it.is_some() && it != former) < SAME / 2.0;
                (alike < distance || distance > CHANGED) && !is_refilled()
            }
            Some((former, distance)) if former != expected => alike < distance.min(SPREAD_IN_GLARE),
            // The tube was lifted when the board was read. Under glare it may look like no other.
            None => true,
            _ => alike < SPREAD && alike <= self.nearest(lab, |content| content != expected),
        }
    }

    /// The places in view that cannot be holding what `board` says.
    pub fn misfits(&self, board: &Board, samples: &Samples) -> Vec<(usize, usize)> {
        visible(samples)
            .filter(|&(tube, level, srgb)| !self.fits(tube, level, content(board, tube, level), srgb))
            .map(|(tube, level, _)| (tube, level))
            .collect()
    }

    /// The white light that glare adds to a place: by how much the nearest mask in its tube outshines the dullest.
    fn glare(&self, tube: usize, level: usize) -> f32 {
        let white = |past: &Vec<Past>| {
            let mask = past.iter().find(|look| look.content == Some(Cell::Hidden))?;
            mask.srgb.into_iter().min().map(linear_from_srgb)
        };
        let masks =
            self.seen[tube].iter().enumerate().filter_map(|(at, past)| Some((at.abs_diff(level), white(past)?)));
        let dullest = self.seen.iter().flatten().filter_map(white).fold(f32::INFINITY, f32::min);
        masks.min_by_key(|mask| mask.0).map_or(0.0, |mask| mask.1 - dullest)
    }

    /// ΔE from a place to the nearest look of a colour, with the same glare on both.
    fn nearest_in_like_glare(&self, (tube, level): Slot, srgb: [u8; 3], colour: u8) -> f32 {
        let veiled = |srgb: [u8; 3], glare: f32| Lab::from_linear(srgb.map(|it| linear_from_srgb(it) + glare.max(0.0)));
        let (here, mut nearest) = (self.glare(tube, level), f32::INFINITY);
        for (other, places) in self.seen.iter().enumerate() {
            for (at, past) in places.iter().enumerate() {
                for look in past.iter().filter(|look| look.content == Some(Cell::Colour(colour))) {
                    let more = here - self.glare(other, at);
                    nearest = nearest.min(veiled(look.srgb, more).distance(veiled(srgb, -more)));
                }
            }
        }
        nearest
    }

    /// Names the colour of a place that was hidden, if it is plain. `known` holds every colour that has a look.
    pub fn name_uncovered(&self, known: &[u8], more_exist: bool, slot: Slot, srgb: [u8; 3]) -> Option<Uncovered> {
        let lab = Lab::from_srgb(srgb);
        let mut ranked: Vec<(f32, u8)> =
            known.iter().map(|&colour| (self.nearest_in_like_glare(slot, srgb, colour), colour)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (best, colour) = *ranked.first()?;
        let lead = ranked.get(1).map_or(f32::INFINITY, |second| second.0 - best);
        let blank = self.nearest(lab, |content| matches!(content, None | Some(Cell::Hidden)));
        if blank < SAME.min(best) {
            None
        } else if lead > CLEAR_LEAD && best < if more_exist { CHANGED } else { SPREAD_IN_GLARE } {
            Some(Uncovered::Known(colour))
        } else {
            (more_exist && best > SPREAD).then_some(Uncovered::New)
        }
    }
}

/// Each place in view, as tube, level and colour.
pub(crate) fn visible(samples: &Samples) -> impl Iterator<Item = (usize, usize, [u8; 3])> + '_ {
    samples.iter().enumerate().flat_map(|(tube, levels)| {
        levels.iter().enumerate().filter_map(move |(level, srgb)| Some((tube, level, (*srgb)?)))
    })
}

#[cfg(test)]
mod tests {
    use puzzle::Rule;

    use super::*;

    const MASK: [u8; 3] = [50, 52, 55];
    const BLUE: [u8; 3] = [70, 70, 200];
    const PURPLE: [u8; 3] = [110, 60, 150];

    fn in_glare(srgb: [u8; 3]) -> [u8; 3] {
        srgb.map(|level| vision::srgb_from_linear(linear_from_srgb(level) + 0.17))
    }

    /// Blue stands in the shade, and purple and a third tube under a lamp.
    fn under_a_lamp() -> Appearance {
        let mut appearance = Appearance::unplaced(&Board::new(Rule::Water, 2, [&[][..]; 4]));
        for (tube, mask) in [MASK, in_glare(MASK), in_glare(MASK)].into_iter().enumerate() {
            appearance.note(tube, 0, Some(Cell::Hidden), mask);
        }
        appearance.note(0, 1, Some(Cell::Colour(0)), BLUE);
        appearance.note(1, 1, Some(Cell::Colour(1)), in_glare(PURPLE));
        appearance
    }

    #[test]
    fn a_cell_uncovered_under_glare_is_named_by_its_own_colour_and_not_by_its_paleness() {
        let named = |slot, srgb| under_a_lamp().name_uncovered(&[0, 1], true, slot, srgb);
        assert_eq!(named((2, 0), in_glare(BLUE)), Some(Uncovered::Known(0)));
        assert_eq!(named((0, 0), PURPLE), Some(Uncovered::Known(1)));
    }

    #[test]
    fn a_place_that_has_never_been_seen_contradicts_nothing() {
        assert!(under_a_lamp().fits(3, 0, Some(Cell::Colour(0)), in_glare(BLUE)));
    }
}
