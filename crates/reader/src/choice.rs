//! Choosing among the proposals for one set of tubes.
//!
//! With enough tries, some wrong proposal adds up by luck. So an unlikely comb or filling is accepted only where the
//! counts are a hard test: every cell in sight, and one tubeful of each colour.

use puzzle::{Cell, Rule};

use crate::column::Column;
use crate::icons::Icon;
use crate::levels::combs;
use crate::outline::Outline;
use crate::proposal::{Cut, Proposal};
use crate::reading::{Cause, DoubtfulCell};
use crate::stats::best;
use crate::trace::Trace;

/// A comb that costs this little more than the best is as likely.
const CLOSE_COST: f32 = 0.15;
/// A comb that costs less than this more, and also adds up, leaves the capacity open.
const RIVAL_COST: f32 = 0.15;
/// A band taller than this, in tube widths, may well be two cells.
const TALLEST_PLAIN_CELL: f32 = 1.25;
/// A filling is clear if its faintest cell looks this many times fuller than its fullest empty place.
const CLEAR_MARGIN: f32 = 1.5;

/// The best proposal of any comb, and whether another capacity would do as well.
pub(crate) fn choose(
    columns: &[Column],
    icons: &[Icon],
    outline: &Outline,
    trace: &mut Trace,
) -> Option<(Proposal, bool)> {
    let (width, height) = (2.0 * outline.radius as f32, outline.height as f32);
    let combs = combs(columns, width, height);
    let least_cost = combs.first()?.cost;
    let mut proposals: Vec<Proposal> = Vec::new();
    for comb in &combs {
        if proposals.iter().any(|other| {
            other.adds_up
                && shows_every_boundary(other)
                && (other.doubts.is_empty() || comb.cost > least_cost + CLOSE_COST)
        }) {
            break;
        }
        trace.note(|| format!("{comb:.2?}"));
        let mut more = Cut::new(columns, icons, comb, height).proposals(trace);
        for proposal in more.iter_mut().filter(|proposal| !is_hard_test(proposal)) {
            proposal.adds_up &= comb.cost < least_cost + CLOSE_COST && proposal.margin > CLEAR_MARGIN;
        }
        proposals.extend(more);
    }
    let merit = |proposal: &&Proposal| {
        let Proposal { capacity, comb, .. } = proposal;
        let never_full = proposal.board.tubes.iter().all(|tube| tube.room() > 0);
        let prior = if *capacity == 4 { 0.3 } else { 0.0 } - if never_full { 0.4 } else { 0.0 };
        let needless = if is_subdivided(proposal) { 0.2 * *capacity as f32 } else { 0.0 };
        let evidence = 0.3 * cells_in(proposal).ln_1p() + 0.3 * proposal.margin.ln() - comb.cost;
        10.0 * (f32::from(is_sure(proposal)) + f32::from(proposal.adds_up)) - 0.05 * proposal.doubts.len() as f32
            + evidence
            + prior
            - needless
    };
    let mut chosen = best(&proposals, merit)?.0.clone();
    let rivals = || proposals.iter().filter(|other| other.adds_up && other.comb.cost == chosen.comb.cost);
    // Where few boundaries show, a comb of another pitch may pass through all of them too.
    let as_good = |other: &Proposal| {
        let plausible = if is_subdivided(other) {
            chosen.comb.pitch > TALLEST_PLAIN_CELL * width
        } else {
            other.comb.cost < chosen.comb.cost + RIVAL_COST
        };
        is_sure(other) && other.capacity != chosen.capacity && other.comb.cost != chosen.comb.cost && plausible
    };
    let roomier = |other: &Proposal| {
        other.capacity > chosen.capacity && other.board.has_hidden() && !looks_freshly_dealt(&chosen)
    };
    let capacity_is_open = is_subdivided(&chosen)
        || rivals().any(roomier)
        || !shows_every_boundary(&chosen) && proposals.iter().any(as_good);

    // A dark finished tube and an empty one may both add up; so may all but the top layer of a small board.
    let mut doubts = Vec::new();
    for rival in rivals().filter(|other| other.capacity >= chosen.capacity && 2.0 * other.margin > chosen.margin) {
        let differing = rival
            .board
            .tubes
            .iter()
            .zip(&chosen.board.tubes)
            .enumerate()
            .filter(|(_, (a, b))| a.cells.len() != b.cells.len());
        doubts.extend(differing.map(|(tube, (a, b))| DoubtfulCell {
            tube,
            level: a.cells.len().min(b.cells.len()),
            cause: Cause::CloseColours,
        }));
    }
    chosen.doubts.extend(doubts);
    Some((chosen, capacity_is_open))
}

fn cells_in(proposal: &Proposal) -> f32 {
    proposal.board.tubes.iter().map(|tube| tube.cells.len()).sum::<usize>() as f32
}

fn is_sure(proposal: &Proposal) -> bool {
    proposal.adds_up && proposal.doubts.is_empty()
}

fn is_hard_test(proposal: &Proposal) -> bool {
    let tubes = &proposal.board.tubes;
    let one_tubeful_each = cells_in(proposal) as usize == proposal.colours.len() * proposal.capacity;
    !proposal.board.has_hidden() && one_tubeful_each && tubes.iter().all(|tube| tube.capacity <= proposal.capacity)
}

fn looks_freshly_dealt(proposal: &Proposal) -> bool {
    2 * proposal.board.tubes.iter().filter(|tube| tube.room() == 0).count() >= proposal.board.tubes.len()
}

/// Whether balls, symbols or lines show each cell of a run.
fn is_marked(proposal: &Proposal) -> bool {
    proposal.board.rule == Rule::Ball || proposal.comb.rhythm > 0.45
}

/// The levels at which the look of some tube changes.
fn boundaries(proposal: &Proposal) -> impl Iterator<Item = usize> {
    proposal.board.tubes.iter().flat_map(|tube| {
        (1..=tube.cells.len()).filter(|&level| {
            tube.cells.get(level) != Some(&tube.cells[level - 1]) || tube.cells[level - 1] == Cell::Hidden
        })
    })
}

fn shows_every_boundary(proposal: &Proposal) -> bool {
    is_marked(proposal) || (1..proposal.capacity).all(|level| boundaries(proposal).any(|shown| shown == level))
}

/// Whether every run of one colour is a multiple of some length, with nothing to show that it is several cells.
fn is_subdivided(proposal: &Proposal) -> bool {
    !is_marked(proposal)
        && (2..=proposal.capacity).any(|length| boundaries(proposal).all(|level| level.is_multiple_of(length)))
}
