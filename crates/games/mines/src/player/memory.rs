//! The board in hand, and how each of its cells last looked.
//!
//! It knows what one picture cannot: a cell that has not changed is still covered, and an open one never changes.

use geometry::{Glass, Rect};
use vision::median;

use super::sighting::Sighting;
use crate::reader::cell_image::difference;
use crate::reader::cells::{self, Draft};
use crate::reader::glyph::Mark;
use crate::reader::marks::{Tile, groups};
use crate::{Cell, CellGrid, Position};

/// The board has moved if its borders are off by more than this share of a cell.
const MOST_OFFSET: f64 = 0.14;
/// It is gone if it has less than this share of the borders that it had, or of its digits.
const LEAST_KEPT: f64 = 0.6;
/// A dialog's veil leaves less than this share of the brightness. Neither a lamp nor the exposure takes so much.
const VEIL: f32 = 0.62;
/// Fewer digits than this may all lie in one patch of glare.
const FEWEST_INKS: usize = 6;
/// A cell within this many levels of its last look has not changed, and one beyond `CHANGED` has.
const UNCHANGED: f32 = 3.5;
const CHANGED: f32 = 30.0;
/// Two looks at one glyph differ in shape by less than this.
const SAME_GLYPH: f32 = 0.12;

/// A larger digit is so rare that its first showing is read in a clear view.
const LARGEST_COMMON_DIGIT: u8 = 4;

/// Whether a sighting shows the remembered board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    InPlace,
    /// There, but darkened by a dialog.
    Veiled,
    /// Moved, covered or dealt anew.
    Lost,
}

#[derive(Clone)]
pub struct Memory {
    pub grid: CellGrid<Glass>,
    pub position: Position,
    looks: Vec<Tile>,
    bordered: f64,
}

impl Memory {
    /// None unless every cell is in view.
    pub fn new(grid: CellGrid<Glass>, position: Position, sighting: &Sighting) -> Option<Self> {
        let looks = sighting.tiles.iter().cloned().collect::<Option<_>>()?;
        Some(Self { grid, position, looks, bordered: sighting.bordered })
    }

    pub fn area(&self) -> Option<Rect<Glass>> {
        Rect::around(self.grid.corners())
    }

    pub fn presence(&self, sighting: &Sighting) -> Presence {
        let digits = sighting.in_view().filter(|&(cell, _)| matches!(self.position.cells()[cell], Cell::Open(1..)));
        let (digits, kept) =
            (digits.clone().count(), digits.filter(|&(cell, tile)| self.has_glyph_of(cell, tile)).count());
        let brightness = |tile: &Tile| tile.background.face.iter().sum::<f32>() + 30.0;
        // An opening may darken most cells, but not nearly all that were open or are mines.
        let lights = sighting.in_view().map(|(cell, tile)| brightness(tile) / brightness(&self.looks[cell]));
        // A dark skin has little light to lose, but its digits fade.
        let ink = |(cell, tile): (usize, &Tile)| {
            let (now, then) = tile.glyph.as_ref().zip(self.looks[cell].glyph.as_ref())?;
            self.has_glyph_of(cell, tile).then(|| now.contrast / then.contrast)
        };
        let inks = (kept >= FEWEST_INKS).then(|| vision::quantile(sighting.in_view().filter_map(ink), 0.9));
        let light = vision::quantile(lights, 0.9).min(inks.unwrap_or(1.0));
        tracing::debug!(digits, kept, light, sighting.bordered, sighting.offset, "the board");
        if light < VEIL {
            if 4 * kept > digits { Presence::Veiled } else { Presence::Lost }
        } else if sighting.offset > MOST_OFFSET
            || ((kept + 1) as f64) < LEAST_KEPT * digits as f64
            || (sighting.bordered < LEAST_KEPT * self.bordered && kept < 6)
        {
            Presence::Lost
        } else {
            Presence::InPlace
        }
    }

    fn has_glyph_of(&self, cell: usize, tile: &Tile) -> bool {
        let pair = tile.glyph.as_ref().zip(self.looks[cell].glyph.as_ref());
        pair.is_some_and(|(now, then)| now.shape_distance(then) < SAME_GLYPH)
    }

    /// How far each cell in view is from its last look, in levels, once a change of light is taken out.
    fn changes(&self, sighting: &Sighting) -> Vec<(usize, f32)> {
        let is_fixed = |cell: usize| matches!(self.position.cells()[cell], Cell::Open(_));
        let shift = [0, 1, 2].map(|channel| {
            let fixed = sighting.in_view().filter(|&(cell, _)| is_fixed(cell));
            median(fixed.map(|(cell, tile)| tile.background.face[channel] - self.looks[cell].background.face[channel]))
        });
        let change = |(cell, tile): (usize, &Tile)| {
            let (mut now, then) = (tile.background, &self.looks[cell]);
            if difference(now.face, then.background.face) > UNCHANGED {
                (0..3).for_each(|channel| now.face[channel] -= shift[channel]);
            }
            let contrast = |tile: &Tile| tile.glyph.as_ref().map_or(0.0, |glyph| glyph.contrast);
            let (inked, was_inked) = (contrast(tile), contrast(then));
            let ink = if self.has_glyph_of(cell, tile) { 0.0 } else { (inked - was_inked).abs() };
            (cell, now.distance(&then.background).max(if ink > 4.0 * UNCHANGED { ink } else { 0.0 }))
        };
        sighting.in_view().map(change).collect()
    }

    /// The covered cells in view that plainly look different now.
    pub fn changed(&self, sighting: &Sighting) -> Vec<usize> {
        self.covered_and_changed_by(sighting, CHANGED)
    }

    fn covered_and_changed_by(&self, sighting: &Sighting, levels: f32) -> Vec<usize> {
        let is_changed = |&(cell, change): &(usize, f32)| change > levels && self.position.cells()[cell].is_covered();
        self.changes(sighting).into_iter().filter(is_changed).map(|pair| pair.0).collect()
    }

    /// An open cell that surely shows another digit than it did.
    pub fn disputed(&self, sighting: &Sighting) -> Option<usize> {
        let digits = sighting.in_view().filter(|&(cell, _)| matches!(self.position.cells()[cell], Cell::Open(1..)));
        let suspects = digits.filter(|&(cell, tile)| {
            tile.glyph
                .as_ref()
                .zip(self.looks[cell].glyph.as_ref())
                .is_some_and(|(now, then)| now.shape_distance(then) > SAME_GLYPH / 3.0)
        });
        groups(suspects).into_iter().find_map(|group| match group.names[..] {
            [Mark::Digit(digit @ 1..)] => {
                group.cells.into_iter().find(|&cell| self.position.cells()[cell] != Cell::Open(digit))
            }
            _ => None,
        })
    }

    /// The covered cells in view that are not surely as they were.
    pub fn not_unchanged(&self, sighting: &Sighting) -> Vec<usize> {
        self.covered_and_changed_by(sighting, 2.0 * UNCHANGED)
    }

    /// The digits in those of `cells` of which the network is sure. A digit must be drawn as this game has been seen to
    /// draw it, or if it is new, not as any other.
    pub fn familiar_digits(&self, sighting: &Sighting, cells: impl Iterator<Item = usize>) -> Vec<(usize, u8)> {
        let tile_of = |cell: usize| Some((cell, sighting.tiles[cell].as_ref()?));
        let is_familiar = |&(cell, digit): &(usize, u8)| {
            let Some(glyph) = tile_of(cell).and_then(|pair| pair.1.glyph.as_ref()) else { return false };
            let known = self.position.cells().iter().zip(&self.looks).filter(|pair| matches!(pair.0, Cell::Open(1..)));
            let mut alike = known.filter(|pair| pair.1.glyph.as_ref().is_some_and(|other| glyph.is_like(other)));
            match self.position.count(Cell::Open(digit)) {
                0 => alike.next().is_none() && self.position.count(Cell::Open(1)) > 0 && digit <= LARGEST_COMMON_DIGIT,
                _ => alike.any(|pair| *pair.0 == Cell::Open(digit)),
            }
        };
        let named = groups(cells.filter_map(tile_of)).into_iter().flat_map(|group| match group.names[..] {
            [Mark::Digit(digit @ 1..)] => group.cells.into_iter().map(|cell| (cell, digit)).collect(),
            _ => Vec::new(),
        });
        named.filter(is_familiar).collect()
    }

    /// Whether a cell looks much more like an empty one than like it did.
    pub fn looks_empty(&self, cell: usize, sighting: &Sighting) -> bool {
        let Some(tile) = &sighting.tiles[cell] else { return false };
        let contrast = |tile: &Tile| tile.glyph.as_ref().map_or(0.0, |glyph| glyph.contrast);
        let change = tile.background.distance(&self.looks[cell].background);
        let mut empty = self.position.cells().iter().zip(&self.looks).filter(|pair| *pair.0 == Cell::Open(0));
        empty.any(|(_, other)| {
            3.0 * tile.background.distance(&other.background) < change
                && contrast(tile) <= contrast(other) + 3.0 * UNCHANGED
        })
    }

    pub fn open(&mut self, cell: usize, digit: u8, sighting: &Sighting) {
        if let Some(tile) = &sighting.tiles[cell] {
            self.position.cells_mut()[cell] = Cell::Open(digit);
            self.looks[cell] = tile.clone();
        }
    }

    /// Reads a whole sighting. `told` is what the owner has said of cells.
    pub fn reread(&self, sighting: &Sighting, told: &[Option<Cell>]) -> Draft {
        let mut known = told.to_vec();
        for (cell, change) in self.changes(sighting) {
            let before = self.position.cells()[cell];
            let holds = match before {
                // An empty cell is held only while it stays so, since its digit may have been late.
                Cell::Open(0) => change < CHANGED || sighting.tiles[cell].as_ref().is_some_and(|it| it.glyph.is_none()),
                Cell::Open(_) => true,
                _ => change < UNCHANGED,
            };
            known[cell] = known[cell].or(holds.then_some(before));
        }
        let tiles: Vec<Tile> = sighting.tiles.iter().flatten().cloned().collect();
        cells::read(self.position.size(), &tiles, &known)
    }
}
