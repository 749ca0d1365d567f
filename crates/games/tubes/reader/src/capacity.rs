//! What a picture shows of how many cells a tube holds. A run of plain liquid shows nothing between its ends.

use std::collections::BTreeSet;

use puzzle::{Cell, Rule, Tube};

use crate::column::Column;
use crate::evidence::Flaw;
use crate::levels::IN_STEP;
use crate::proposal::Proposal;
use crate::stats::median;

/// Whether balls, symbols or lines show each cell of a run.
fn is_marked(proposal: &Proposal) -> bool {
    proposal.board.rule == Rule::Ball || proposal.comb.rhythm > IN_STEP
}

fn changes_at(tube: &Tube, level: usize) -> bool {
    tube.cells.get(level - 1).is_some_and(|below| tube.cells.get(level) != Some(below) || *below == Cell::Hidden)
}

/// The levels at which the look of some tube changes.
fn boundaries(proposal: &Proposal) -> BTreeSet<usize> {
    (1..=puzzle::MAX_CAPACITY)
        .filter(|&level| proposal.board.tubes.iter().any(|tube| changes_at(tube, level)))
        .collect()
}

pub(crate) fn shows_every_boundary(proposal: &Proposal) -> bool {
    is_marked(proposal) || boundaries(proposal).is_superset(&(1..proposal.capacity).collect())
}

/// Whether every run of one colour is a multiple of some length, with nothing to show that it is several cells.
pub(crate) fn is_subdivided(proposal: &Proposal) -> bool {
    !is_marked(proposal) && has_common_length(proposal)
}

fn has_common_length(proposal: &Proposal) -> bool {
    let levels = boundaries(proposal);
    (2..=proposal.capacity).any(|length| levels.iter().all(|level| level.is_multiple_of(length)))
}

/// The boundaries that show, measured in pixels above the liquid's floor.
struct Heights {
    shown: Vec<f32>,
    full: f32,
}

impl Heights {
    pub fn of(proposal: &Proposal, columns: &[Column]) -> Self {
        let (comb, capacity, levels) = (&proposal.comb, proposal.capacity, boundaries(proposal));
        let tubes = || proposal.board.tubes.iter().zip(columns);
        let bottom = |column: &Column| column.start_of(column.inside(comb.middle(0), comb.bounds[1] - 3.0));
        let floor = median(tubes().filter(|(tube, _)| !tube.cells.is_empty()).map(|(_, column)| bottom(column)));
        let height_of = |&level: &usize| {
            let showing = tubes().filter(|(tube, _)| changes_at(tube, level));
            // A ball that hovers stands above the comb.
            let bound = comb.bounds.get(level).copied().unwrap_or_default();
            median(showing.map(|(_, column)| column.step_near(bound, 0.3 * comb.pitch))) - floor
        };
        let full = if levels.contains(&capacity) { height_of(&capacity) } else { comb.bounds[capacity] - floor };
        Self { shown: levels.iter().map(height_of).collect(), full }
    }

    /// The furthest that a boundary is from where this many equal cells would put one.
    pub fn miss(&self, cells: usize) -> f32 {
        let pitch = self.full / cells as f32;
        self.shown.iter().map(|height| (height - (height / pitch).round() * pitch).abs()).fold(0.0, f32::max)
    }
}

/// Notes how well the picture shows the capacity of a proposal, in tubes of the usual `height`.
pub(crate) fn weigh_capacity(proposal: &mut Proposal, columns: &[Column], height: f32) {
    const USUAL: usize = 4;
    /// Pixels by which a capacity that fits worse is no longer a rival.
    const TELLING: f32 = 4.0;
    let (capacity, pitch) = (proposal.capacity, proposal.comb.pitch);
    let mut evidence = std::mem::take(&mut proposal.evidence);
    evidence.note(Flaw::OddCapacity, capacity != USUAL);
    evidence.note(Flaw::NeverFull, proposal.board.tubes.iter().all(|tube| tube.room() > 0));
    evidence.note(Flaw::Headroom, (height - proposal.comb.bounds[capacity]) / pitch);
    evidence.note(Flaw::Subdivided, is_subdivided(proposal));
    let rhythm = if proposal.board.has_hidden() { Flaw::MissedMasks } else { Flaw::MissedRhythm };
    evidence.note(rhythm, proposal.comb.missed_rhythm);
    let is_liquid = proposal.board.rule == Rule::Water;
    evidence.note(Flaw::SubdividedMarks, is_liquid && is_marked(proposal) && has_common_length(proposal));
    for (index, (tube, column)) in proposal.board.tubes.iter().zip(columns).enumerate() {
        let extra_cells = (column.height - height) / pitch;
        evidence.note_at(Flaw::MixedTubes, tube.capacity != capacity && !proposal.padlocked[index], (index, 0));
        if tube.room() > 0 {
            evidence.note_at(Flaw::OddHeight, (extra_cells - extra_cells.round()).abs(), (index, 0));
        }
    }
    if proposal.adds_up() && !shows_every_boundary(proposal) {
        let shown = boundaries(proposal).range(..capacity).count();
        evidence.note(Flaw::UnseenBounds, 1.0 - shown as f32 / (capacity - 1) as f32);
        let heights = Heights::of(proposal, columns);
        let (own, others) = (heights.miss(capacity), (3..=2 * USUAL).filter(|cells| !cells.is_multiple_of(capacity)));
        evidence.note(Flaw::MissedBounds, own / pitch);
        others.for_each(|cells| evidence.note(Flaw::OtherCapacity, TELLING + own - heights.miss(cells)));
    }
    proposal.evidence = evidence;
}
