//! One complete way to read a set of tubes.

use puzzle::Board;

use crate::evidence::Evidence;
use crate::levels::Comb;
use crate::reading::DoubtfulCell;
use crate::stats::Rgb;

/// What a reading loses in rank if none of its cells add up. One that does not add up is only ever shown as a doubt.
const MISCOUNT_COST: f32 = 50.0;

/// A board that the tubes may show.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    /// With a tube for each column, padlocked or not.
    pub board: Board,
    pub colours: Vec<Rgb>,
    pub padlocked: Vec<bool>,
    /// The tube whose top ball hovers.
    pub hovering: Option<usize>,
    /// Whether most cells bear a symbol or a picture.
    pub has_symbols: bool,
    pub comb: Comb,
    /// The capacity of a tube of the usual height.
    pub capacity: usize,
    pub evidence: Evidence,
    /// The cells whose colours do not make whole tubefuls. There are none if the counts work out.
    pub miscounted: Vec<DoubtfulCell>,
    /// About how many cells would have to change for that.
    pub misfits: usize,
    /// The cells that lie under a reflection.
    pub glared: Vec<(usize, usize)>,
}

impl Proposal {
    pub fn adds_up(&self) -> bool {
        self.miscounted.is_empty()
    }

    pub fn score(&self) -> f32 {
        score(&self.evidence, self.misfits, &self.board)
    }
}

pub(crate) fn cell_count(board: &Board) -> usize {
    board.tubes.iter().map(|tube| tube.cells.len()).sum()
}

/// The score of the evidence, less something for each cell that does not add up.
pub(crate) fn score(evidence: &Evidence, misfits: usize, board: &Board) -> f32 {
    evidence.score() - MISCOUNT_COST * misfits as f32 / cell_count(board).max(1) as f32
}
