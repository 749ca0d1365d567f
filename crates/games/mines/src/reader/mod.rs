//! Reading a board from a picture, whatever its skin.
//!
//! `seeds` finds where edges repeat, and `extent` grows that into a `grid`. Each cell's `glyph` is named by `marks`,
//! `blanks` tells covered from empty, and `cells` holds the result to the rules.

mod blanks;
pub(crate) mod cell_image;
pub(crate) mod cells;
mod counter;
mod extent;
pub(crate) mod glyph;
mod grid;
mod lattice;
pub(crate) mod marks;
pub(crate) mod network;
mod seeds;

use geometry::{Homography, Picture, Point, Rect};
use image::RgbImage;
use vision::{Pyramid, View, flattenings};

use self::extent::{Board, Growth};
pub use self::grid::CellGrid;
use self::marks::Tile;
use crate::{Cell, Place, Position};

/// The fewest cells on a side of a board that is read.
pub const SMALLEST_SIDE: usize = 5;
/// The most.
pub const LARGEST_SIDE: usize = 100;
/// A lattice is looked for in at most this many pixels.
const MOST_PIXELS: f64 = 4_200_000.0;
/// With no sure digit, the lattice is all the evidence, so its borders must be this many levels strong.
const FAINTEST_BORDER: f32 = 1.2;

/// An untouched board goes before a doubtful one of up to this many times its area, unless it lies inside that.
const UNTOUCHED_FAVOUR: f64 = 3.0;

/// A board in a picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenBoard {
    /// What its cells show.
    pub position: Position,
    /// Where they are.
    pub grid: CellGrid,
    /// All mines on the board by the game's counter, if that is certain.
    pub mines: Option<usize>,
    /// Why the position cannot be relied on. Never set by [`read`].
    pub doubt: Option<ReadError>,
}

/// Why no board was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ReadError {
    #[error("no Minesweeper board of {SMALLEST_SIDE} to {LARGEST_SIDE} cells a side is in the picture")]
    NoBoard,
    #[error("a part of the board is hidden or cut off: show all of it")]
    Partial,
    #[error("not sure of the cell at {place}: try a sharper picture, or type the position")]
    Unsure { place: Place },
    #[error("no layout of mines fits the digits as read around {place}: try a sharper picture, or type the position")]
    Impossible { place: Place },
}

/// Finds the board in a screenshot or a photo and reads it, or refuses.
pub fn read(picture: &RgbImage) -> Result<SeenBoard, ReadError> {
    let board = draft(picture).ok_or(ReadError::NoBoard)?;
    board.doubt.map_or(Ok(board), Err)
}

/// As [`read`], but gives a doubtful board too, for a person to correct.
pub fn draft(picture: &RgbImage) -> Option<SeenBoard> {
    find(picture, if is_grainless(picture) { Source::Screenshot } else { Source::Photo })
}

/// What took a picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// Straight and upright.
    Screenshot,
    /// Tilted and bent, and probably upright.
    Photo,
    /// Flattened already, and any way round.
    Rig,
}

pub(crate) fn find(picture: &RgbImage, source: Source) -> Option<SeenBoard> {
    let pyramid = Pyramid::new(picture);
    let as_it_is = View { map: Homography::identity(), width: picture.width(), height: picture.height() };
    let mut search = Search { pyramid: &pyramid, source, tried: Vec::new() };
    let mut found = search.in_view(&as_it_is);
    if found.is_none() && source != Source::Screenshot && search.best_so_far().is_none_or(|best| best.doubt.is_some()) {
        let tilted = flattenings(&pyramid).into_iter().filter(|view| *view != as_it_is);
        found = tilted.take(1).find_map(|view| search.in_view(&view));
    }
    let mut board = found.or_else(|| search.best_so_far().cloned())?;
    board.mines = counter::total(&pyramid, &board).filter(|_| board.doubt.is_none());
    Some(board)
}

/// Whether many pixels are exactly like the ones a little to their right, beyond a JPEG's block. No camera does that.
fn is_grainless(picture: &RgbImage) -> bool {
    let runs = picture.as_chunks::<3>().0.windows(10).step_by(97);
    4 * runs.clone().filter(|run| run[0] == run[9]).count() > runs.len()
}

struct Search<'a> {
    pyramid: &'a Pyramid<'a>,
    source: Source,
    /// The lattices that were refused, or on which nothing is open.
    tried: Vec<SeenBoard>,
}

impl Search<'_> {
    /// The first sure board with digits, which vouch for it.
    fn in_view(&mut self, view: &View) -> Option<SeenBoard> {
        let zoom = (MOST_PIXELS / (f64::from(view.width) * f64::from(view.height))).sqrt();
        let view = if zoom < 1.0 { view.part(view.area(), zoom) } else { *view };
        let seeds = match view.map == Homography::identity() {
            true => seeds::seeds(self.pyramid.full()),
            false => seeds::seeds(&self.pyramid.render(&view)),
        };
        let earlier = self.tried.len();
        for seed in seeds {
            tracing::trace!(?seed, "trying");
            let (centre, pitch) = (view.map.apply(seed.centre), seed.pitch[0].min(seed.pitch[1]) * view.step());
            // A sure board has nothing else inside it; a doubtful one is not worth growing again.
            let rules_out = |board: &SeenBoard| {
                holds(&board.grid, centre) && (board.doubt.is_none() || (board.grid.pitch() / pitch - 1.0).abs() < 0.1)
            };
            if self.tried[earlier..].iter().any(rules_out) {
                continue;
            }
            let Some(grown) = Growth::board(self.pyramid, &view, &seed, self.source == Source::Screenshot) else {
                continue;
            };
            let board = self.read_board(&grown);
            tracing::debug!(size = %board.grid.size(), doubt = ?board.doubt, "read a lattice");
            // A rig looks at nothing but the tablet, so the first board will do.
            let is_final = self.source == Source::Rig || !board.position.is_untouched();
            if board.doubt.is_none() && is_final && !self.is_overshadowed(&board.grid) {
                return Some(board);
            }
            self.tried.push(board);
        }
        None
    }

    fn read_board(&self, grown: &Board) -> SeenBoard {
        let mut board = read_grid(self.pyramid, grown.grid.clone());
        if board.doubt.is_some() && self.source != Source::Screenshot {
            // Ones alone look alike either way up, which matters to a picture's reader but not to a player.
            let is_proved = |turned: &SeenBoard| {
                turned.doubt.is_none() && (self.source == Source::Rig || turned.position.count(Cell::Open(2)) > 0)
            };
            let turns = std::iter::successors(Some(grown.grid.turned()), |grid| Some(grid.turned())).take(3);
            for turned in turns.map(|grid| read_grid(self.pyramid, grid)) {
                if is_proved(&turned) {
                    board = turned;
                    break;
                } else if board.doubt == Some(ReadError::NoBoard)
                    && matches!(turned.doubt, Some(ReadError::Unsure { .. }))
                {
                    board = turned;
                }
            }
        }
        if (board.position.is_untouched() || board.doubt.is_some()) && grown.border < FAINTEST_BORDER {
            board.doubt = Some(ReadError::NoBoard);
        } else if !grown.is_whole && board.doubt != Some(ReadError::NoBoard) {
            board.doubt = Some(ReadError::Partial);
        }
        board
    }

    fn boards(&self) -> impl Iterator<Item = &SeenBoard> {
        self.tried.iter().filter(|board| board.doubt != Some(ReadError::NoBoard))
    }

    /// Whether the grid is a small part of a board that was refused.
    fn is_overshadowed(&self, grid: &CellGrid) -> bool {
        let middle = grid.middle(grid.size().cells() / 2);
        self.boards().any(|other| area(&other.grid) > 1.3 * area(grid) && holds(&other.grid, middle))
    }

    /// The largest untouched board, or else the largest doubtful one.
    fn best_so_far(&self) -> Option<&SeenBoard> {
        let merit = |board: &SeenBoard| area(&board.grid) * if board.doubt.is_none() { UNTOUCHED_FAVOUR } else { 1.0 };
        self.boards()
            .filter(|board| board.doubt.is_some() || !self.is_overshadowed(&board.grid))
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }
}

fn area(grid: &CellGrid) -> f64 {
    grid.size().cells() as f64 * grid.pitch().powi(2)
}

fn holds(grid: &CellGrid, point: Point<Picture>) -> bool {
    Rect::around(grid.corners()).is_some_and(|area| area.contains(point))
}

fn read_grid(pyramid: &Pyramid, grid: CellGrid) -> SeenBoard {
    let tiles: Vec<Tile> = (0..grid.size().cells()).map(|cell| Tile::of(&grid.image(pyramid, cell))).collect();
    let (position, doubt) = cells::read(grid.size(), &tiles, &vec![None; tiles.len()]);
    SeenBoard { position, grid, mines: None, doubt }
}
