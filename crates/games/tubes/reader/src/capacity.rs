//! What a picture shows of how many cells a tube holds. A run of plain liquid shows nothing between its ends.

use std::collections::BTreeSet;

use puzzle::{Cell, Rule, Tube};

use crate::column::Column;
use crate::evidence::Flaw;
use crate::levels::{Comb, IN_STEP};
use crate::proposal::Proposal;
use crate::stats::{best, mean, median};

const USUAL: usize = 4;
/// Pixels by which a capacity that fits worse is no longer a rival.
const TELLING: f32 = 2.0;
/// Pixels of miss that one cell fewer is worth, so that a capacity goes before its double.
const PLAINER: f32 = 0.01;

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

/// Whether the tubes that are one cell off the usual size outnumber the colours of their size.
fn has_odd_spare(Proposal { board, padlocked, capacity, colours, .. }: &Proposal) -> bool {
    let cells = || board.tubes.iter().flat_map(|tube| &tube.cells);
    let counts: Vec<usize> = (0..=u8::MAX)
        .take(colours.len())
        .map(|colour| cells().filter(|&&cell| cell == Cell::Colour(colour)).count())
        .collect();
    let tubes = |size: usize| {
        board.tubes.iter().zip(padlocked).filter(|(tube, locked)| tube.capacity == size && !**locked).count()
    };
    [capacity - 1, capacity + 1]
        .into_iter()
        .any(|size| tubes(size) > counts.iter().filter(|&&count| count == size).count())
}

/// Where the contents of plain liquid change, measured in the picture and not by the comb.
pub(crate) struct Heights {
    /// Pixels above the foot: of the liquid's floor, of each boundary that shows, and of the top of a full tube.
    floor: f32,
    shown: Vec<f32>,
    full: f32,
    /// How many places show them.
    changes: usize,
}

impl Heights {
    /// None where marks, and not heights, tell the capacity.
    pub fn of(proposal: &Proposal, columns: &[Column]) -> Option<Self> {
        let (comb, capacity, levels) = (&proposal.comb, proposal.capacity, boundaries(proposal));
        if is_marked(proposal) || proposal.has_symbols || proposal.board.has_hidden() || !proposal.adds_up() {
            return None;
        }
        let tubes = || proposal.board.tubes.iter().zip(columns);
        let filled = || tubes().filter(|(tube, _)| !tube.cells.is_empty());
        let floor =
            median(filled().map(|(_, column)| column.end_of_colour((comb.middle(0) + comb.bounds[1]) / 2.0 - 2.0, -1)));
        // Seen from above, a boundary dips in front by half the depth of the surface.
        let depth = |(tube, column): (&Tube, &Column)| column.surface_depth(comb.middle(tube.cells.len() - 1) - 2.0);
        let dip = median(filled().map(depth)) / 2.0;
        let height_of = |&level: &usize| {
            let showing = tubes().filter(|(tube, _)| changes_at(tube, level));
            dip + median(showing.map(|(_, column)| column.end_of_colour(comb.middle(level - 1) - 2.0, 1)))
        };
        let full = if levels.contains(&capacity) { height_of(&capacity) } else { comb.bounds[capacity] };
        let changes =
            tubes().map(|(tube, _)| (1..tube.capacity).filter(|&level| changes_at(tube, level)).count()).sum();
        Some(Self { floor, shown: levels.iter().map(height_of).collect(), full, changes })
    }

    /// The floor and the pitch of this many equal cells, and the root mean square of the pixels by which they miss.
    fn fit(&self, cells: usize) -> (f32, f32, f32) {
        let heights = || self.shown.iter().copied().chain([self.floor]);
        let level = |height: f32| (cells as f32 * (height - self.floor) / (self.full - self.floor).max(1.0)).round();
        let (middle, usual) = (mean(heights().map(level)), mean(heights()));
        let spread = mean(heights().map(|height| (level(height) - middle).powi(2)));
        let pitch =
            mean(heights().map(|height| (level(height) - middle) * (height - usual))) / spread.max(f32::EPSILON);
        let floor = usual - middle * pitch;
        (floor, pitch, mean(heights().map(|height| (floor + level(height) * pitch - height).powi(2))).sqrt())
    }

    fn miss(&self, cells: usize) -> f32 {
        self.fit(cells).2
    }

    fn others(&self, capacity: usize) -> impl Iterator<Item = usize> {
        (3..=2 * USUAL).filter(move |cells| !cells.is_multiple_of(capacity))
    }

    /// The comb of the capacity that fits best, if so few boundaries show that the colours may have chosen another.
    pub fn rival_comb(&self, proposal: &Proposal) -> Option<Comb> {
        let (cells, _) = best(self.others(proposal.capacity), |&cells| -self.miss(cells) - PLAINER * cells as f32)?;
        let (floor, pitch, miss) = self.fit(cells);
        let is_scarce = self.changes < 2 * proposal.board.tubes.len();
        (is_scarce && miss < self.miss(proposal.capacity) && pitch > 2.0 * TELLING)
            .then(|| proposal.comb.recut(floor, pitch))
    }
}

/// Notes how well the picture shows the capacity of a proposal, in tubes of the usual `height`.
pub(crate) fn weigh_capacity(proposal: &mut Proposal, columns: &[Column], height: f32) {
    let (capacity, pitch) = (proposal.capacity, proposal.comb.pitch);
    let mut evidence = std::mem::take(&mut proposal.evidence);
    evidence.note(Flaw::OddCapacity, capacity != USUAL);
    evidence.note(Flaw::NeverFull, proposal.board.tubes.iter().all(|tube| tube.room() > 0));
    evidence.note(Flaw::Headroom, (height - proposal.comb.bounds[capacity]) / pitch);
    evidence.note(Flaw::Subdivided, is_subdivided(proposal));
    evidence.note(Flaw::MissedMasks, f32::from(proposal.board.has_hidden()) * proposal.comb.missed_rhythm);
    let is_liquid = proposal.board.rule == Rule::Water;
    evidence.note(Flaw::SubdividedMarks, is_liquid && is_marked(proposal) && has_common_length(proposal));
    for (index, tube) in proposal.board.tubes.iter().enumerate() {
        evidence.note_at(Flaw::MixedTubes, tube.capacity != capacity && !proposal.padlocked[index], (index, 0));
    }
    evidence.note(Flaw::OddSpare, has_odd_spare(proposal));
    if let Some(heights) = Heights::of(proposal, columns) {
        let shown = boundaries(proposal).range(..capacity).count();
        evidence.note(Flaw::UnseenBounds, 1.0 - shown as f32 / (capacity - 1) as f32);
        // Cells differ in height in a shaped glass. The more boundaries show, the less that says.
        let (own, weight) = (heights.miss(capacity), 2.0 / heights.changes.max(2) as f32);
        evidence.note(Flaw::MissedBounds, weight * own);
        for other in heights.others(capacity).map(|cells| heights.miss(cells)) {
            evidence.note(Flaw::OtherCapacity, weight * (TELLING + own - other));
        }
    }
    proposal.evidence = evidence;
}
