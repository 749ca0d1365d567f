//! Sorting cells into colours, with the help of the fact that each colour comes in whole tubefuls.
//!
//! Distances are between [`Shade`](crate::light::Shade)s.

use vision::Points;

use crate::evidence::{Evidence, Flaw};
use crate::stats::{best, median};

/// Groups further apart than this are never one colour, and all as surely differ.
const FURTHEST: f32 = 22.0;
/// Distances below this are all alike.
const JUST_VISIBLE: f32 = 1.0;
/// Where no counts help, colours are parted at this distance.
const USUALLY_APART: f32 = 8.0;
/// The likeliest cut of the tree of merges, and its rivals.
const MOST_CUTS: usize = 3;

/// Cells by colour.
pub(crate) type Groups = Vec<Vec<usize>>;

/// What a board allows its colours.
#[derive(Clone, Copy)]
pub(crate) struct Leeway {
    /// The counts do not fix the size of every colour.
    pub is_loose: bool,
    pub has_symbols: bool,
}

/// Every cell is in sight and all tubes are alike, so each colour has `capacity` cells, or a multiple.
pub(crate) fn by_tubefuls(points: &Points, capacity: usize) -> Vec<Groups> {
    let mut steps = vec![(0.0, points.equal_groups(capacity))];
    // Tubefuls that can hardly be told apart may be one colour.
    while let Some((_, groups)) = steps.last()
        && let Some((a, b, distance)) = closest_pair(points, groups).filter(|pair| pair.2 < FURTHEST / 2.0)
    {
        let mut groups = groups.clone();
        let twin = groups.remove(b);
        groups[a].extend(twin);
        steps.push((distance, groups));
    }
    let singles = steps[0].1.clone();
    let joined = where_distances_jump(steps, |groups| groups.len() < singles.len());
    joined.into_iter().take(MOST_CUTS - 1).chain([singles]).collect()
}

/// The counts leave room, so the colours are cut where the distances jump, as far as that is `possible`.
pub(crate) fn by_distance(points: &Points, possible: impl Fn(&Groups) -> bool) -> Vec<Groups> {
    let steps = points.merges().into_iter().map(|merge| (merge.distance, merge.groups));
    let mut cuts = where_distances_jump(steps.take_while(|step| step.0 < FURTHEST).collect(), possible);
    cuts.truncate(MOST_CUTS);
    cuts
}

/// The likeliest colours when no grouping suits the counts.
pub(crate) fn without_counts(points: &Points) -> Groups {
    let merges = points.merges().into_iter().take_while(|merge| merge.distance < USUALLY_APART);
    merges.last().map(|merge| merge.groups).unwrap_or_default()
}

/// The `wanted` groupings of a series of merges, by how much further apart the next two groups are than the last.
fn where_distances_jump(steps: Vec<(f32, Groups)>, wanted: impl Fn(&Groups) -> bool) -> Vec<Groups> {
    let next: Vec<f32> = steps.iter().skip(1).map(|step| step.0).chain([FURTHEST]).collect();
    let cuts = steps.into_iter().zip(next).filter(|((_, groups), _)| wanted(groups));
    let mut cuts: Vec<(f32, Groups)> =
        cuts.map(|((last, groups), next)| (next / (last + JUST_VISIBLE), groups)).collect();
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    cuts.into_iter().map(|(_, groups)| groups).collect()
}

/// Two groups, the earlier first, and the distance between them.
fn closest_pair(points: &Points, groups: &Groups) -> Option<(usize, usize, f32)> {
    let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    best(pairs, |&(a, b)| -points.between(&groups[a], &groups[b])).map(|((a, b), nearness)| (a, b, -nearness))
}

/// Notes how clearly the cells, which stand at `places`, fall into these colours. Returns the spread of each.
pub(crate) fn weigh(
    points: &Points,
    groups: &Groups,
    places: &[(usize, usize)],
    Leeway { is_loose, has_symbols }: Leeway,
    evidence: &mut Evidence,
) -> Vec<f32> {
    let [spread, overlap, closeness, noise] = match is_loose {
        true => [Flaw::LooseSpread, Flaw::LooseOverlap, Flaw::LooseCloseness, Flaw::LooseNoise],
        false => [Flaw::Spread, Flaw::Overlap, Flaw::Closeness, Flaw::Noise],
    };
    let closeness = if has_symbols { Flaw::SymbolCloseness } else { closeness };
    let (mut distances, mut spreads) = (Vec::new(), vec![0.0_f32; groups.len()]);
    for (group, widest) in groups.iter().zip(&mut spreads).filter(|(group, _)| group.len() > 1) {
        for &cell in group {
            let rest: Vec<usize> = group.iter().copied().filter(|&other| other != cell).collect();
            let own = points.between(&[cell], &rest);
            let others = groups.iter().filter(|other| *other != group);
            let rival = others.map(|other| points.between(&[cell], other)).fold(f32::MAX, f32::min);
            evidence.note_at(spread, own.ln_1p(), places[cell]);
            evidence.note_at(overlap, own / (rival + JUST_VISIBLE), places[cell]);
            *widest = widest.max(own.ln_1p());
            distances.push((own, places[cell]));
        }
    }
    let usual = median(distances.iter().map(|distance| distance.0)) + JUST_VISIBLE / 2.0;
    for (own, place) in distances.into_iter().filter(|_| is_loose) {
        evidence.note_at(Flaw::Outlier, (own / usual).ln(), place);
    }
    if let Some((_, b, apart)) = closest_pair(points, groups) {
        let (apart, place) = (apart + JUST_VISIBLE / 2.0, places[groups[b][0]]);
        evidence.note_at(closeness, (FURTHEST / apart).ln(), place);
        evidence.note_at(noise, (usual / apart).ln_1p(), place);
    }
    spreads
}
