//! Reading a clear view: finding the board, or finding it again, and squaring it with what is remembered.

use std::time::Duration;

use engine::{Look, Reading, Report};
use geometry::{Glass, Point};
use serde_json::json;

use super::MinesPlayer;
use super::ending::is_cleared;
use super::judging::ANSWER_DELAY;
use super::level::Level;
use super::memory::{Memory, Presence};
use super::sighting::Sighting;
use crate::reader::marks::Tile;
use crate::reader::{Source, cells, find};
use crate::{Cell, CellGrid, Place, Position, ReadError, Size, Total};

/// A digit that reads as another than it did is believed after this long. A smear or a reflection passes sooner.
const DISPUTE_FOR: Duration = Duration::from_secs(12);
/// A doubt is put to the owner only after this long, since most pass with an animation.
const DOUBT_FOR: Duration = Duration::from_millis(1500);
/// A guessed cell that shows no digit but something else for this long was a mine, whatever its picture.
const BLAST_FOR: Duration = Duration::from_secs(4);

/// The share by which two readings of one board's cells may differ in size.
const SAME_PITCH: f64 = 0.08;

/// A position read from one look.
struct Candidate {
    memory: Memory,
    counter: Option<usize>,
    /// Whether its cells are numbered as those of the level in hand.
    continues: bool,
}

enum Failure {
    Absent { is_veiled: bool },
    Doubt(ReadError),
}

impl MinesPlayer {
    pub(super) fn read_clear_view(&mut self, look: &Look, report: &mut Report) -> Reading {
        let found = self.candidate(look);
        let earlier =
            std::mem::replace(&mut self.unconfirmed, found.as_ref().ok().map(|it| it.memory.position.clone()));
        match found {
            Ok(candidate) => {
                self.hidden_since = None;
                // Two looks must agree, so that a picture in mid-change is never played on.
                let is_early = |level: &Level| {
                    let is_unanswered = |cell: usize| {
                        candidate.memory.position.cells().get(cell) == level.memory.position.cells().get(cell)
                    };
                    level.pending.iter().any(|tap| is_unanswered(tap.cell) && look.time() < tap.at + 2 * ANSWER_DELAY)
                };
                let is_settled =
                    earlier.as_ref() == Some(&candidate.memory.position) || (candidate.continues && look.is_still());
                if !is_settled || self.level.as_ref().is_some_and(is_early) {
                    return Reading::Again;
                }
                self.unconfirmed = None;
                self.last_read = Some(look.clone());
                self.accept(candidate, look, report)
            }
            Err(failure) => self.without_board(&failure, look),
        }
    }

    fn candidate(&mut self, look: &Look) -> Result<Candidate, Failure> {
        let mut doubt = None;
        if let Some(level) = &self.level {
            let (grid, sighting) = (level.memory.grid.clone(), Sighting::of(look, &level.memory.grid));
            match level.memory.presence(&sighting) {
                Presence::Veiled => return Err(Failure::Absent { is_veiled: true }),
                // With no digits to know it by, a board that has moved by whole cells would look the same.
                Presence::InPlace if level.memory.position.is_untouched() => {
                    doubt = Some(self.continued(grid, &sighting, look))
                }
                Presence::InPlace => match self.continued(grid, &sighting, look) {
                    Ok(candidate) => return Ok(candidate),
                    failed => doubt = Some(failed),
                },
                Presence::Lost => {}
            }
        }
        let found = self.search(look);
        match (found, doubt) {
            (Ok(candidate), _) => Ok(candidate),
            (Err(_), Some(Ok(candidate))) if !candidate.memory.position.is_untouched() => Ok(candidate),
            (Err(_), Some(Err(failure))) | (Err(failure), _) => Err(failure),
        }
    }

    /// Looks for the board all over the screen.
    fn search(&mut self, look: &Look) -> Result<Candidate, Failure> {
        let (picture, flat) = look.flat();
        let source = if look.is_upright() { Source::Screenshot } else { Source::Rig };
        let seen = find(&picture, source).ok_or(Failure::Absent { is_veiled: false })?;
        let grid: CellGrid<Glass> = seen.grid.mapped(|at| flat.glass_from_flat(Point::new(at.x, at.y)));
        let is_part_of_known = self.level.as_ref().is_some_and(|level| is_part_of(&grid, &level.memory));
        if seen.doubt == Some(ReadError::Partial) || is_part_of_known {
            return Err(Failure::Doubt(ReadError::Partial));
        }
        let turns = std::iter::successors(Some(grid.clone()), |grid| Some(grid.turned()));
        for turned in turns.take(if look.is_upright() { 1 } else { 4 }) {
            let Some(level) = self.level.as_ref().filter(|level| level.memory.grid.size() == turned.size()) else {
                continue;
            };
            let sighting = Sighting::of(look, &turned);
            // A first tap in a corner would be found again in any other corner.
            let is_same_way_up = down_of(&turned).dot(down_of(&level.memory.grid)) > 0.7;
            if is_same_way_up && level.memory.presence(&sighting) == Presence::InPlace {
                match self.continued(turned, &sighting, look) {
                    Ok(candidate) => return Ok(Candidate { counter: seen.mines, ..candidate }),
                    Err(failure) if self.disputed_since.is_some() => return Err(failure),
                    Err(_) => {}
                }
            }
        }
        let sighting = Sighting::of(look, &grid);
        let position = match seen.doubt {
            None => seen.position,
            Some(_) if sighting.is_whole() => {
                let tiles: Vec<Tile> = sighting.tiles.iter().flatten().cloned().collect();
                let (position, doubt) = cells::read(grid.size(), &tiles, &self.told_cells(grid.size()));
                doubt.map_or(Ok(position), |doubt| Err(Failure::Doubt(doubt)))?
            }
            Some(doubt) => return Err(Failure::Doubt(doubt)),
        };
        let memory = Memory::new(grid, position, &sighting).ok_or(Failure::Doubt(ReadError::Partial))?;
        Ok(Candidate { memory, counter: seen.mines, continues: false })
    }

    /// Reads the level in hand where `grid` says that it is.
    fn continued(&mut self, grid: CellGrid<Glass>, sighting: &Sighting, look: &Look) -> Result<Candidate, Failure> {
        let told = self.told_cells(grid.size());
        let level = self.level.as_ref().filter(|_| sighting.is_whole()).ok_or(Failure::Doubt(ReadError::Partial))?;
        let disputed = level.memory.disputed(sighting).filter(|&cell| told[cell].is_none());
        self.disputed_since = disputed.and(self.disputed_since.or(Some(look.time())));
        if let Some(cell) = disputed {
            self.disputed_since.take_if(|since| look.time() > *since + DISPUTE_FOR).inspect(|_| self.level = None);
            return Err(Failure::Doubt(ReadError::Unsure { place: grid.size().place(cell) }));
        }
        let (position, doubt) = level.memory.reread(sighting, &told);
        let is_blasted = |cell: usize| {
            level.memory.changed(sighting).contains(&cell) && !matches!(position.cells()[cell], Cell::Open(_))
        };
        self.blasted = level.pending.iter().find(|tap| tap.risk > 0.0 && is_blasted(tap.cell)).copied();
        if let Some(doubt) = doubt {
            return Err(Failure::Doubt(doubt));
        }
        let memory = Memory::new(grid, position, sighting).ok_or(Failure::Doubt(ReadError::Partial))?;
        Ok(Candidate { memory, counter: None, continues: true })
    }

    fn told_cells(&self, size: Size) -> Vec<Option<Cell>> {
        (0..size.cells()).map(|cell| self.told.get(&size.place(cell)).copied()).collect()
    }

    fn without_board(&mut self, failure: &Failure, look: &Look) -> Reading {
        let lasted = look.time().saturating_sub(*self.hidden_since.get_or_insert(look.time()));
        if let Some(level) = &self.level {
            let is_veiled = matches!(failure, Failure::Absent { is_veiled: true });
            let blast = self
                .blasted
                .filter(|_| lasted > BLAST_FOR && matches!(failure, Failure::Doubt(ReadError::Unsure { .. })));
            let ending = blast.map(|tap| level.loss(Some(&tap))).or_else(|| level.ending_unseen(lasted, is_veiled));
            if let Some(ending) = ending.filter(|_| self.disputed_since.is_none()) {
                return Reading::Ended(ending);
            }
        }
        let unsure = |place: Option<Place>, reason: String| Reading::Unsure {
            reason,
            doubtful: place.map(|it| [it.0, it.1]).into_iter().collect(),
        };
        match *failure {
            Failure::Absent { .. } | Failure::Doubt(ReadError::NoBoard) => Reading::Absent,
            Failure::Doubt(_) if lasted < DOUBT_FOR => Reading::Again,
            Failure::Doubt(ReadError::Unsure { place } | ReadError::Impossible { place }) => {
                unsure(Some(place), format!("not sure of the cell at {place}: say what it shows, or mend the light"))
            }
            Failure::Doubt(error) => unsure(None, error.to_string()),
        }
    }

    fn accept(&mut self, candidate: Candidate, look: &Look, report: &mut Report) -> Reading {
        let Candidate { memory, counter, continues } = candidate;
        report.keep_frame(json!({"event": "board", "rows": memory.position}));
        if continues && let Some(level) = &mut self.level {
            let (before, now) = (level.memory.position.cells(), memory.position.cells());
            for tap in &level.pending {
                match (before[tap.cell], now[tap.cell]) {
                    (_, Cell::Open(_)) => self.moves += 1,
                    (Cell::Covered, Cell::Flag) => {
                        report.recovering("a tap planted a flag, which a long press will take off")
                    }
                    (Cell::Covered, Cell::Covered) => report.recovering("a tap was not felt, and is made again"),
                    _ => {}
                }
            }
            if level.pending.is_empty() && before != now {
                level.forget_touches();
            }
            let ending = level.ending_in(&memory.position);
            let thought = level.refresh(memory);
            self.report_board(report);
            return match (ending, thought) {
                (Some(ending), _) => Reading::Ended(ending),
                (None, Ok(())) => Reading::Position,
                (None, Err(error)) => Reading::Unsure { reason: error.to_string(), doubtful: Vec::new() },
            };
        }

        let total = Total::choose(&memory.position, self.settings.mines, counter);
        if is_over(&memory.position, total) || self.last_finished.as_ref() == Some(&memory.position) {
            return match self.level.as_ref().filter(|level| !level.pending.is_empty()) {
                Some(level) if memory.position.count(Cell::Mine) > 0 => {
                    Reading::Ended(level.loss(level.pending.last()))
                }
                Some(_) => Reading::Ended(engine::Ending::won()),
                None if self.may_restart() => Reading::Position,
                None => Reading::Finished,
            };
        }
        let pixels_per_cell = memory.grid.pitch() * look.pixels_per_mm();
        match Level::new(memory, total, pixels_per_cell, self.settings.first) {
            Ok(level) => self.level = Some(level),
            Err(error) => return Reading::Unsure { reason: error.to_string(), doubtful: Vec::new() },
        }
        self.report_board(report);
        Reading::Position
    }
}

/// Whether a grid is only what a dialog leaves in view of the board in hand: cells of its size, but fewer, and within it.
fn is_part_of(grid: &CellGrid<Glass>, known: &Memory) -> bool {
    let is_within =
        known.area().is_some_and(|area| grid.corners().iter().all(|&at| area.grown(grid.pitch()).contains(at)));
    let has_like_cells = (grid.pitch() / known.grid.pitch() - 1.0).abs() < SAME_PITCH;
    is_within && has_like_cells && grid.size().cells() < known.grid.size().cells() && !known.position.is_untouched()
}

fn is_over(position: &Position, total: Total) -> bool {
    position.count(Cell::Mine) > 0 || is_cleared(position, total.mines())
}

/// The direction of a grid's bottom edge.
pub(super) fn down_of(grid: &CellGrid<Glass>) -> Point<Glass> {
    let [top, _, _, bottom] = grid.corners();
    (bottom - top) * (1.0 / bottom.distance(top))
}
