//! Getting a whole reading out of the reader: other ways of looking when one fails, and the owner's corrections.

use engine::Look;
use geometry::{Glass, Grid, Point, Rect};
use image::RgbImage;
use puzzle::Cell;
use reader::{Cause, DoubtfulCell, ReadError, Reading};
use serde::Deserialize;

use crate::boards::{Slot, is_freshly_dealt, pattern};
use crate::layout::{TubeLayout, turned_over};

/// Millimetres kept round the tubes in a close-up, for a lifted tube and any that were missed.
const CLOSE_UP_MARGIN: f64 = 30.0;
/// Square millimetres of change that make a new picture of it, whose doubts start afresh.
const NEW_PICTURE: usize = 1500;
/// Ways of looking that must give the same doubtful board for it to be played.
const REPEATS: usize = 3;

/// A way of looking. Each changes what the reader's edges and colours rest on.
#[derive(Clone, Copy, Debug)]
enum Way {
    Whole,
    ScreenAlone,
    CloseUp,
    /// The mean of two frames, which halves the noise.
    Averaged,
    Coarse,
}

const WAYS: [Way; 5] = [Way::Whole, Way::ScreenAlone, Way::CloseUp, Way::Averaged, Way::Coarse];

/// A cell as the owner says it is, numbered from 1.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Correction {
    tube: usize,
    level: usize,
    colour: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Doubt {
    pub best: Reading,
    pub cells: Vec<DoubtfulCell>,
    pub why: String,
}

/// A reading that can be played.
pub(crate) struct Found {
    pub reading: Reading,
    /// Whether the reader gave it at the first way of looking, as it would again from the same frame.
    pub is_plain: bool,
    /// The cells that the owner had to settle, which the camera cannot be trusted with.
    pub corrected: Vec<Slot>,
}

pub(crate) enum Scanned {
    Found(Box<Found>),
    /// Another look may settle it.
    Again,
    /// Every way has been tried, and this is the best of them.
    Doubt(Box<Doubt>),
    NoBoard,
}

#[derive(Debug, Default)]
pub(crate) struct Scan {
    /// The look at which the present picture first failed, and the tries since.
    first_failed: Option<Look>,
    tries: usize,
    previous: Option<Look>,
    doubts: Vec<Doubt>,
    /// The doubt that the owner has been shown, to whose cells and names their corrections refer.
    pub shown: Option<Doubt>,
    corrections: Vec<Correction>,
    /// A board read from a moving picture, which a second reading must bear out.
    unconfirmed: Option<Vec<Vec<usize>>>,
    unconfirmed_readings: usize,
    is_unconfirmed_sorted: bool,
}

/// Reads a flat picture. The reading is in the frame's own pixels.
pub(crate) fn read_flat(look: &Look, (flat, grid): (RgbImage, Grid)) -> Result<Reading, ReadError> {
    let mut result = reader::read_any_way_up(&flat);
    let reading = match &mut result {
        Ok(reading) => Some(reading),
        Err(ReadError::Doubt { best, .. }) => Some(&mut **best),
        Err(_) => None,
    };
    for shape in reading.into_iter().flat_map(|reading| &mut reading.tubes) {
        for point in shape.outline.iter_mut().chain(&mut shape.slots).chain([&mut shape.centre]) {
            *point = look.picture_from_glass(grid.glass_from_flat(Point::new(point.x, point.y)));
        }
    }
    result
}

impl Scan {
    pub fn correct(&mut self, correction: Correction) {
        self.corrections.retain(|earlier| (earlier.tube, earlier.level) != (correction.tube, correction.level));
        self.corrections.push(correction);
    }

    /// Whether the first way of looking has just given a board, from a moving picture.
    pub fn awaits_confirmation(&self) -> bool {
        self.unconfirmed_readings == 1 && self.tries == 0
    }

    /// The same, if that board is not sorted.
    pub fn awaits_unsorted(&self) -> bool {
        self.awaits_confirmation() && !self.is_unconfirmed_sorted
    }

    /// The doubts of the present picture, latest first.
    pub fn doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts.iter().rev()
    }

    /// Tries one way of looking. `known` is where tubes stood before, and `down` the way that they stood.
    pub fn read(&mut self, look: &Look, known: Option<Rect<Glass>>, down: Option<Point<Glass>>) -> Scanned {
        let is_new = |first: &Look| look.view().changed_since(first.view()) > NEW_PICTURE;
        if self.first_failed.as_ref().is_some_and(is_new) {
            let Self { unconfirmed, .. } = std::mem::take(self);
            self.unconfirmed = unconfirmed;
        }
        if let Some(found) = self.corrected() {
            return self.found(found);
        }
        let way = WAYS[self.tries % WAYS.len()];
        let result = read_flat(look, self.flat(way, look, known));
        self.previous = Some(look.clone());
        let upright = |reading: Reading| {
            let is_inverted = down.is_some_and(|down| TubeLayout::new(&reading.tubes, look).down().dot(down) < -0.5);
            is_inverted.then(|| turned_over(&reading)).flatten().unwrap_or(reading)
        };
        tracing::debug!(?way, result = ?result.as_ref().map(|it| pattern(&it.board)).map_err(ToString::to_string), "reader");
        let why = result.as_ref().err().map(ToString::to_string).unwrap_or_default();
        match result {
            Ok(reading) if matches!(way, Way::Whole) || self.is_credible(&reading) => {
                let seen = pattern(&reading.board);
                if !look.is_still() && self.unconfirmed.replace(seen.clone()) != Some(seen) {
                    self.unconfirmed_readings += 1;
                    self.is_unconfirmed_sorted = reading.board.is_sorted();
                    return Scanned::Again;
                }
                let reading = upright(reading);
                return self.found(Found { reading, is_plain: matches!(way, Way::Whole), corrected: Vec::new() });
            }
            // Sweets in an advert can pass for tubes, but have more colours than there are tubes to sort them into.
            Err(ReadError::Doubt { best, cells }) if best.colours.len() <= best.tubes.len() => {
                tracing::debug!(board = ?pattern(&best.board), "doubted");
                self.doubts.push(Doubt { best: *best, cells, why })
            }
            _ => {}
        }
        self.first_failed.get_or_insert_with(|| look.clone());
        self.tries += 1;
        self.doubts.drain(..self.doubts.len().saturating_sub(WAYS.len()));
        if let Some(reading) = self.repeated_doubt() {
            return self.found(Found { reading: upright(reading), is_plain: false, corrected: Vec::new() });
        }
        self.refusal()
    }

    /// Each further way of looking is a further chance to see a board in a menu. So what only one of them sees must
    /// look like a fresh deal, or have the tubes that another has seen.
    fn is_credible(&self, reading: &Reading) -> bool {
        (is_freshly_dealt(&reading.board) && reading.board.borders() > 1)
            || self
                .doubts
                .iter()
                .any(|doubt| doubt.best.tubes.len() == reading.tubes.len() && !reading.board.is_sorted())
    }

    fn found(&mut self, found: Found) -> Scanned {
        *self = Self::default();
        Scanned::Found(Box::new(found))
    }

    fn refusal(&mut self) -> Scanned {
        // What is no board hardly gives the same number of tubes in most ways of looking.
        let count = |doubt: &Doubt| doubt.best.tubes.len();
        let steady =
            self.doubts.iter().filter(|one| self.doubts.iter().filter(|it| count(it) == count(one)).count() >= REPEATS);
        let best = steady.min_by_key(|doubt| doubt.cells.len());
        if !self.doubts.is_empty() && self.tries < WAYS.len() {
            return Scanned::Again;
        }
        self.shown = self.shown.take().or(best.cloned());
        let Some(mut doubt) = self.shown.clone() else { return Scanned::NoBoard };
        let is_answered = |cell: &DoubtfulCell| {
            self.corrections.iter().any(|said| (said.tube, said.level) == (cell.tube + 1, cell.level + 1))
        };
        if doubt.cells.iter().all(is_answered) {
            doubt.why =
                "with those answers the colours do not make whole tubefuls: change one, or uncover the cell".into();
        }
        Scanned::Doubt(Box::new(doubt))
    }

    fn flat(&self, way: Way, look: &Look, known: Option<Rect<Glass>>) -> (RgbImage, Grid) {
        let screen =
            look.screen().and_then(|screen| Rect::around(screen.lattice(f64::MAX, 0.0))).unwrap_or(look.area());
        let doubted = self.doubts.last().and_then(|doubt| TubeLayout::new(&doubt.best.tubes, look).area());
        match way {
            Way::Whole => look.flat(),
            // A screenshot is the screen alone already, so it is only enlarged.
            Way::ScreenAlone => look.flat_part(screen, look.pixels_per_mm() * 1.25),
            Way::CloseUp => {
                let area = known.or(doubted).map_or(screen, |tubes| tubes.grown(CLOSE_UP_MARGIN));
                look.flat_part(area, look.pixels_per_mm() * 1.6)
            }
            Way::Coarse => look.flat_part(screen, look.pixels_per_mm() * 0.7),
            Way::Averaged => {
                let (mut flat, grid) = look.flat();
                let other = self.previous.as_ref().map(|previous| previous.flat().0).unwrap_or_default();
                if other.dimensions() == flat.dimensions() {
                    flat.iter_mut().zip(other.iter()).for_each(|(level, other)| *level = level.midpoint(*other));
                }
                (flat, grid)
            }
        }
    }

    /// A board that is doubted only for the quality of the picture, and that several ways of looking agree on.
    fn repeated_doubt(&self) -> Option<Reading> {
        let is_mild = |cell: &DoubtfulCell| cell.cause != Cause::Count;
        let is_whole = |doubt: &&Doubt| {
            let misses_a_tube = |cell: &DoubtfulCell| matches!(cell.cause, Cause::CutOff | Cause::UnclearTube);
            !doubt.cells.iter().any(misses_a_tube) && doubt.best.board.validate().is_ok()
        };
        let latest = self.doubts.last().filter(is_whole)?;
        let is_same = |it: &&Doubt| pattern(&it.best.board) == pattern(&latest.best.board);
        let same = || self.doubts.iter().filter(is_whole).filter(is_same);
        // With a tubeful hidden, the counts no longer check the colours.
        let tubes = &latest.best.board.tubes;
        let hidden = tubes.iter().flat_map(|tube| &tube.cells).filter(|&&cell| cell == Cell::Hidden).count();
        let needed = if tubes.iter().all(|tube| hidden < tube.capacity) { REPEATS } else { WAYS.len() };
        // Where every way agrees, only the gravest doubt of each counts.
        let causes = if same().count() == WAYS.len() { 1 } else { usize::MAX };
        let mild = same().filter(|doubt| doubt.cells.iter().take(causes).all(is_mild)).count();
        (self.tries <= WAYS.len() && mild >= needed).then(|| latest.best.clone())
    }

    /// The doubt that the owner was shown, if their corrections make a possible board of it.
    fn corrected(&self) -> Option<Found> {
        let (mut reading, mut corrected) = (self.shown.as_ref()?.best.clone(), Vec::new());
        for Correction { tube, level, colour } in &self.corrections {
            let named = (0..=u8::MAX).zip(&reading.colours).find(|(_, known)| known.name == *colour);
            let cell = named.map(|(number, _)| Cell::Colour(number)).or((colour == "?").then_some(Cell::Hidden));
            let (tube, level) = (tube.wrapping_sub(1), level.wrapping_sub(1));
            match cell.zip(reading.board.tubes.get_mut(tube).map(|tube| &mut tube.cells)) {
                Some((cell, cells)) if level < cells.len() => cells[level] = cell,
                Some((cell, cells)) if level == cells.len() => cells.push(cell),
                _ => continue,
            }
            corrected.push((tube, level));
        }
        (!corrected.is_empty() && reading.board.validate().is_ok()).then_some(Found {
            reading,
            is_plain: false,
            corrected,
        })
    }
}

#[cfg(test)]
mod tests {
    use puzzle::{Board, Rule};

    use super::*;

    #[test]
    fn a_mild_doubt_is_played_once_enough_ways_agree_and_more_must_where_much_is_hidden() {
        for (hidden, needed) in [(0, REPEATS), (1, REPEATS), (2, WAYS.len())] {
            let mut board = Board::new(Rule::Water, 2, [&[0, 1][..], &[1, 0], &[]]);
            board.tubes[..hidden].iter_mut().for_each(|tube| tube.cells[0] = Cell::Hidden);
            let best = Reading { board, colours: Vec::new(), tubes: Vec::new(), lifted: None };
            let cells = vec![DoubtfulCell { tube: 0, level: 1, cause: Cause::CloseColours }];
            let doubt = Doubt { best, cells, why: String::new() };
            let is_played = |&tries: &usize| {
                Scan { tries, doubts: vec![doubt.clone(); tries], ..Scan::default() }.repeated_doubt().is_some()
            };
            assert_eq!((1..=WAYS.len()).find(is_played), Some(needed), "{hidden} hidden");
        }
    }

    #[test]
    fn a_lesser_doubt_of_the_counts_is_played_only_if_every_way_agrees() {
        let played_at = |causes: [Cause; 2]| {
            let board = Board::new(Rule::Water, 2, [&[0, 1][..], &[1, 0], &[]]);
            let best = Reading { board, colours: Vec::new(), tubes: Vec::new(), lifted: None };
            let cells = causes.map(|cause| DoubtfulCell { tube: 0, level: 1, cause }).to_vec();
            let doubt = Doubt { best, cells, why: String::new() };
            (1..=WAYS.len()).find(|&tries| {
                Scan { tries, doubts: vec![doubt.clone(); tries], ..Scan::default() }.repeated_doubt().is_some()
            })
        };
        assert_eq!(played_at([Cause::CloseColours, Cause::Count]), Some(WAYS.len()));
        assert_eq!(played_at([Cause::Count, Cause::CloseColours]), None);
        assert_eq!(played_at([Cause::CloseColours, Cause::UnclearTube]), None);
    }

    #[test]
    fn a_wrong_answer_leaves_the_cell_in_doubt_and_can_be_changed() {
        let colours = ["red", "blue"].map(|name| reader::Colour { name: name.into(), srgb: [0; 3] }).to_vec();
        let board = Board::new(Rule::Water, 2, [&[0, 1][..], &[1, 1], &[]]);
        let cells = vec![DoubtfulCell { tube: 1, level: 1, cause: Cause::Count }];
        let doubt =
            Doubt { best: Reading { board, colours, tubes: Vec::new(), lifted: None }, cells, why: String::new() };
        let mut scan = Scan { shown: Some(doubt), ..Scan::default() };
        scan.correct(Correction { tube: 2, level: 2, colour: "blue".into() });
        assert!(
            scan.corrected().is_none() && matches!(scan.refusal(), Scanned::Doubt(doubt) if doubt.cells.len() == 1)
        );
        scan.correct(Correction { tube: 2, level: 2, colour: "red".into() });
        let found = scan.corrected().unwrap();
        assert_eq!((found.reading.board.tubes[1].cells[1], found.corrected), (Cell::Colour(0), vec![(1, 1)]));
    }
}
