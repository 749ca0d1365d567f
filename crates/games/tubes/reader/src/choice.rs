//! The best few proposals for one set of tubes, from every comb that fits them.

use crate::capacity::{Heights, shows_every_boundary, weigh_capacity};
use crate::column::Column;
use crate::cut::Cut;
use crate::evidence::Flaw;
use crate::icons::Icon;
use crate::levels::{Comb, combs};
use crate::outline::Outline;
use crate::proposal::Proposal;
use crate::ranking::SETTLED;
use crate::trace::Trace;

/// A comb that costs this little more than the best is tried even after a good proposal, as its likeliest rival.
const CLOSE_COST: f32 = 0.3;
/// The best proposal and its rivals.
const MOST_PROPOSALS: usize = 5;

/// The proposals for tubes that seem to have a base `floor` high, best first.
///
/// `icons` gives each tube's icon above a height, since a stem below the lowest cell is no padlock.
pub(crate) fn proposals(
    columns: &[Column],
    icons: &dyn Fn(f32) -> Vec<Icon>,
    outline: &Outline,
    floor: f32,
    trace: &mut Trace,
) -> Vec<Proposal> {
    let (width, height) = (2.0 * outline.radius as f32, outline.height as f32);
    let mut all: Vec<Proposal> = Vec::new();
    let is_good = |proposal: &Proposal| proposal.adds_up() && proposal.score() > SETTLED;
    let cut = |comb: &Comb, extra_cost: f32, floor: f32, trace: &mut Trace| {
        trace.note(|| format!("{comb:.2?}"));
        let mut proposals = Cut::new(columns, &icons(comb.bounds[0] - 1.0), comb, height).proposals(trace);
        for proposal in &mut proposals {
            proposal.evidence.note(Flaw::WorseComb, extra_cost);
            proposal.evidence.note(Flaw::Base, f32::from(proposal.board.has_hidden()) * floor / comb.pitch);
            weigh_capacity(proposal, columns, height);
        }
        proposals
    };
    // What passes for a base may be bottom cells that are all hidden, or happen to be alike.
    for floor in std::iter::once(floor).chain((floor > 0.0).then_some(0.0)) {
        if all.iter().any(|other| is_good(other) && !other.board.has_hidden()) {
            break;
        }
        let (combs, earlier) = (combs(columns, width, height, floor), all.len());
        for comb in &combs {
            let extra_cost = comb.cost - combs[0].cost;
            if all[earlier..]
                .iter()
                .any(|other| is_good(other) && (shows_every_boundary(other) || extra_cost > CLOSE_COST))
            {
                break;
            }
            all.extend(cut(comb, extra_cost, floor, trace));
        }
        all[earlier..].sort_by(|a, b| b.score().total_cmp(&a.score()));
        if let Some(first) = all[earlier..].iter().find(|proposal| proposal.adds_up())
            && let Some(comb) = Heights::of(first, columns).and_then(|heights| heights.rival_comb(first))
        {
            all.extend(cut(&comb, 0.0, floor, trace));
        }
    }
    all.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut distinct: Vec<Proposal> = Vec::new();
    for proposal in all {
        let is_like = |other: &Proposal| other.board == proposal.board || !other.adds_up() && !proposal.adds_up();
        if distinct.len() < MOST_PROPOSALS && !distinct.iter().any(is_like) {
            distinct.push(proposal);
        }
    }
    distinct
}
