//! What the colours in view say of the boards that the taps may have made. Nothing here needs a camera.
//!
//! A change near a tube is no pour: a tube that is only lifted changes too. So a pour is believed once every rival
//! account, such as "the first tap was lost and the second lifted the target", has been refuted by some slot.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use puzzle::Board;

use crate::appearance::{Appearance, Samples, visible};
use crate::boards::{Content, Slot, content, differing, is_finished, may_be_won, slots, uncovered};
use crate::possibilities::Possibilities;
use crate::timing::Timing;

/// With at least this chance that a tap poured, its result is waited for.
const AWAITED: f64 = 0.1;
/// A rival account must be refuted if it is at least this likely beside the leading one.
const RIVAL: f64 = 0.004;
/// A selection this likely accounts at once for a tube that is out of place.
const PLAUSIBLE: f64 = 0.15;
/// How long the result of a pour must show before it is taken to be final: if the picture never calms; if it is calm
/// but something hangs round the tubes; and if it was not expected.
const RESTLESS: Duration = Duration::from_millis(1700);
const DISTURBED: Duration = Duration::from_millis(1000);
const SURPRISING: Duration = Duration::from_millis(1200);
/// How long tubes may differ for no known reason: a selection settling, confetti.
const SETTLING: Duration = Duration::from_millis(2500);
/// How long after a tap a selection has begun to show.
pub(crate) const ANSWER_TIME: Duration = Duration::from_millis(200);

/// One look, as far as judging needs it.
pub(crate) struct Sight {
    pub time: Duration,
    pub samples: Samples,
    /// When the look before was taken, if nothing round the board has moved since.
    pub calm_since: Option<Duration>,
    /// Whether anything hangs round the tubes last tapped, as one does while it pours.
    pub is_disturbed: bool,
}

/// What a sight is judged against.
pub(crate) struct Expectation<'a> {
    pub possibilities: &'a Possibilities,
    pub appearance: &'a Appearance,
    /// For each tube, the slots of others that it may cover when it is lifted.
    pub overhung: &'a [Vec<Slot>],
    pub timing: &'a Timing,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// The board is as it was, and no pour is awaited.
    Unchanged,
    /// The same, but this tube stands out of place, so it is selected after all.
    Lifted(usize),
    /// That candidate has shown, at rest, since then.
    Poured {
        candidate: usize,
        at_rest: Duration,
        is_proved: bool,
    },
    /// The pour that was awaited has not come.
    NoPour,
    Changing,
    Hidden(Vec<Slot>),
    Gone,
    Unexplained,
}

/// What has been seen since the last tap.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    pub tapped_at: Duration,
    /// Slots seen to hold something that the last board does not have there.
    witnesses: BTreeSet<(Slot, Content)>,
    /// How slots looked while their tube was selected.
    while_selected: BTreeMap<Slot, [u8; 3]>,
    /// Tubes that have since been seen otherwise: with a slot emptied, or back in their place.
    released: BTreeSet<usize>,
    /// The candidate that the latest looks fit, and since when.
    fitting: Option<(usize, Duration)>,
    amiss_since: Option<Duration>,
    /// Whether the pour was waited out unseen, so that it may have ended long before it was judged.
    pub was_waited_out: bool,
}

impl Expectation<'_> {
    pub fn is_pour_awaited(&self) -> bool {
        self.possibilities.chance_that(|state| state.candidate != 0) >= AWAITED
    }

    /// The slots that contradict a candidate. Games tint, cork or fade a finished tube, so there it is enough that the
    /// new cells have appeared.
    pub fn misfits(&self, board: &Board, samples: &Samples) -> Vec<Slot> {
        let (before, unknown) = (self.possibilities.board(), uncovered(board));
        let mut misfits = self.appearance.misfits(board, samples);
        misfits.retain(|&(tube, level)| {
            let has_appeared =
                || samples[tube][level].is_some_and(|srgb| self.appearance.has_stirred(tube, level, srgb));
            let was_there = content(before, tube, level) == content(board, tube, level);
            let is_excused = is_finished(board, tube) && (was_there || has_appeared());
            !is_excused && Some((tube, level)) != unknown
        });
        misfits
    }

    /// Whether one selected tube accounts for all the misfits.
    pub fn accounts_for(&self, selected: Option<usize>, misfits: &[Slot]) -> bool {
        misfits.iter().all(|slot| selected.is_some_and(|tube| slot.0 == tube || self.overhung[tube].contains(slot)))
    }

    /// The share of the tubes not in play that has changed, and whether that is so much that the board is gone.
    pub fn upheaval(&self, samples: &Samples) -> (f64, bool) {
        let board = self.possibilities.board();
        let likely = self.possibilities.cases().into_iter().filter(|&(_, chance)| chance >= AWAITED);
        let in_play: Vec<usize> = likely
            .flat_map(|((candidate, selected), _)| {
                let pours = &self.possibilities.candidates[candidate].pours;
                pours.iter().flat_map(|pour| [pour.from, pour.to]).chain(selected).collect::<Vec<_>>()
            })
            .collect();
        // Seen and changed: of the filled slots, and of all.
        let (mut filled, mut all, mut tubes) = ([0.0; 2], [0.0; 2], BTreeSet::new());
        for (tube, level, srgb) in visible(samples).filter(|slot| !in_play.contains(&slot.0)) {
            let held = content(board, tube, level);
            let changed =
                self.appearance.has_changed(tube, level, srgb) && !self.appearance.fits(tube, level, held, srgb);
            tubes.extend(changed.then_some(tube));
            for counts in [Some(&mut all), held.map(|_| &mut filled)].into_iter().flatten() {
                *counts = [counts[0] + 1.0, counts[1] + f64::from(changed)];
            }
        }
        let share =
            [filled, all].map(|[seen, changed]: [f64; 2]| changed / seen.max(1.0)).into_iter().fold(0.0, f64::max);
        (share, share > 0.5 && tubes.len() > 1)
    }
}

impl Evidence {
    /// Starts afresh after a tap.
    pub fn note_tap(&mut self, now: Duration, tube: usize) {
        let mut while_selected = std::mem::take(&mut self.while_selected);
        while_selected.retain(|slot, _| slot.0 != tube);
        *self = Self { tapped_at: now, while_selected, ..Self::default() };
    }

    /// Starts afresh once a board has been settled.
    pub fn note_settled(&mut self) {
        *self = Self { tapped_at: self.tapped_at, ..Self::default() };
    }

    pub fn judge(&mut self, expected: &Expectation, sight: &Sight) -> Verdict {
        let Expectation { possibilities, timing, .. } = expected;
        let (upheaval, is_gone) = expected.upheaval(&sight.samples);
        if is_gone {
            (self.fitting, self.amiss_since) = (None, None);
            return Verdict::Gone;
        } else if upheaval <= 0.25 {
            self.note_witnesses(expected, &sight.samples);
        }
        let misfits: Vec<_> =
            possibilities.candidates.iter().map(|it| expected.misfits(&it.board, &sight.samples)).collect();
        let (is_awaited, elapsed) = (expected.is_pour_awaited(), sight.time.saturating_sub(self.tapped_at));
        let is_overdue = !is_awaited || elapsed > timing.deadline();
        let cases = possibilities.cases();
        let accounted = |least: f64| {
            let fits = |((candidate, selected), chance): (&(usize, Option<usize>), &f64)| {
                (*chance >= least && expected.accounts_for(*selected, &misfits[*candidate]))
                    .then_some((*candidate, *selected))
            };
            cases.iter().filter_map(fits).max_by(|a, b| cases[a].total_cmp(&cases[b]))
        };
        tracing::debug!(elapsed = elapsed.as_secs_f32(), seen = visible(&sight.samples).count(), upheaval, misfits = ?misfits[possibilities.ranked()[0].0], calm = sight.calm_since.is_some(), sight.is_disturbed, "sight");
        if !is_awaited && let Some((0, selected)) = accounted(PLAUSIBLE).or(misfits[0].is_empty().then_some((0, None)))
        {
            (self.fitting, self.amiss_since) = (None, None);
            self.note_selected_look(selected.filter(|_| elapsed >= 2 * ANSWER_TIME), &sight.samples);
            return Verdict::Unchanged;
        }
        let leader = possibilities.ranked().into_iter().find(|&(candidate, _)| misfits[candidate].is_empty());
        if let Some((candidate, chance)) = leader.filter(|&(candidate, _)| candidate != 0) {
            self.amiss_since = None;
            return self.judge_pour(expected, sight, (candidate, chance), &misfits);
        }
        self.fitting = None;
        let amiss_for = sight.time.saturating_sub(*self.amiss_since.get_or_insert(sight.time));
        match accounted(0.0) {
            _ if !is_overdue => Verdict::Changing,
            // A pour slower than any before it may still be under way.
            Some((0, _)) if is_awaited && sight.calm_since.is_none() && elapsed < timing.deadline() + SETTLING => {
                Verdict::Changing
            }
            Some((0, _)) if is_awaited => Verdict::NoPour,
            _ if amiss_for < SETTLING => Verdict::Changing,
            Some((0, Some(tube))) => Verdict::Lifted(tube),
            _ => Verdict::Unexplained,
        }
    }

    fn judge_pour(
        &mut self,
        expected: &Expectation,
        sight: &Sight,
        (candidate, chance): (usize, f64),
        misfits: &[Vec<Slot>],
    ) -> Verdict {
        let Expectation { possibilities, appearance, timing, .. } = expected;
        let since = self.fitting.filter(|fitting| fitting.0 == candidate).map_or(sight.time, |fitting| fitting.1);
        self.fitting = Some((candidate, since));
        let board = &possibilities.candidates[candidate].board;
        let is_hidden =
            |&(tube, level): &Slot| sight.samples[tube][level].is_none() && !appearance.is_blind(tube, level);
        let (mut wanted, mut is_proved) = (Vec::new(), true);
        for (rival, selected) in self.rivals(expected, candidate, chance) {
            if expected.accounts_for(selected, &misfits[rival]) {
                let telling = differing(board, &possibilities.candidates[rival].board);
                wanted.extend(telling.filter(|slot| Some(slot.0) != selected).filter(is_hidden));
                tracing::debug!(?selected, pours = ?possibilities.candidates[rival].pours, "a rival stands");
                is_proved = false;
            }
        }
        wanted.extend(uncovered(board).filter(is_hidden));
        // Only the source, back in its place, shows that a proved pour is over. Failing that, its usual time does.
        let source = possibilities.candidates[candidate].pours.last().map_or(0, |pour| pour.from);
        let unseen: Vec<Slot> = slots(board).filter(|slot| slot.0 == source).filter(is_hidden).collect();
        let is_source_seen = 2 * unseen.len() <= board.tubes[source].capacity;
        let ends_at =
            timing.pour_time().map(|usual| self.tapped_at + usual * 5 / 4).filter(|_| !is_source_seen || !is_proved);
        if !is_source_seen && ends_at.is_none() && sight.time < self.tapped_at + timing.deadline() {
            wanted.extend(unseen);
        }
        self.was_waited_out |= ends_at.is_some() || !wanted.is_empty();
        if !wanted.is_empty() {
            wanted.sort_unstable();
            wanted.dedup();
            return Verdict::Hidden(wanted);
        }
        let shown_for = sight.time.saturating_sub(since);
        let calm_since = sight.calm_since.filter(|&calm| calm >= since);
        let at_rest = match calm_since {
            _ if ends_at.is_some_and(|end| sight.time < end) || (chance < AWAITED && shown_for < SURPRISING) => None,
            Some(calm) if !sight.is_disturbed || shown_for >= DISTURBED => Some(calm),
            _ => (shown_for >= RESTLESS).then_some(since + RESTLESS / 2),
        };
        at_rest.map_or(Verdict::Changing, |at_rest| Verdict::Poured { candidate, at_rest, is_proved })
    }

    /// The other accounts that are likely enough to matter, and that no slot has yet refuted.
    fn rivals(&self, expected: &Expectation, candidate: usize, chance: f64) -> Vec<(usize, Option<usize>)> {
        let (before, board) = (expected.possibilities.board(), &expected.possibilities.candidates[candidate].board);
        let is_refuted = |selected: Option<usize>| {
            differing(before, board).any(|slot @ (tube, level)| {
                let now = content(board, tube, level);
                // A lifted tube shows its own cells higher up, and a lifted ball leaves a gap.
                let lift_could_show =
                    now.map_or(!self.released.contains(&tube), |cell| before.tubes[tube].cells.contains(&cell));
                self.witnesses.contains(&(slot, now)) && (selected != Some(tube) || !lift_could_show)
            })
        };
        let cases = expected.possibilities.cases().into_iter();
        let others = cases.filter(|&((rival, _), weight)| rival != candidate && weight >= RIVAL * chance);
        // A win is never taken on the odds: the last tap may only have lifted its tube.
        let last_pour = expected.possibilities.candidates[candidate].pours.last().filter(|_| may_be_won(board));
        let only_lifted = last_pour.map(|pour| (0, Some(pour.to)));
        others
            .map(|(case, _)| case)
            .chain(only_lifted)
            .filter(|&(rival, selected)| rival != 0 || !is_refuted(selected))
            .collect()
    }

    /// Whether the looks so far prove that the candidate's pour at least began.
    pub fn proves_begun(&self, expected: &Expectation, candidate: usize, chance: f64) -> bool {
        self.rivals(expected, candidate, chance).iter().all(|&(rival, _)| rival != 0)
    }

    fn note_witnesses(&mut self, expected: &Expectation, samples: &Samples) {
        let (before, appearance) = (expected.possibilities.board(), expected.appearance);
        let is_released = |&(&(tube, level), &then): &(&Slot, &[u8; 3])| {
            let (held, Some(now)) = (content(before, tube, level), samples[tube][level]) else { return false };
            let is_back = !appearance.fits(tube, level, held, then) && !appearance.has_stirred(tube, level, now);
            held.is_some() && (is_back || appearance.has_emptied(then, now))
        };
        self.released.extend(self.while_selected.iter().filter(is_released).map(|(slot, _)| slot.0));
        for board in expected.possibilities.candidates.iter().skip(1).map(|candidate| &candidate.board) {
            for (tube, level) in differing(before, board) {
                let [then, now] = [before, board].map(|board| content(board, tube, level));
                let shows = |srgb| appearance.fits(tube, level, now, srgb) && !appearance.fits(tube, level, then, srgb);
                if samples[tube][level].is_some_and(shows) {
                    self.witnesses.insert(((tube, level), now));
                }
            }
        }
    }

    fn note_selected_look(&mut self, selected: Option<usize>, samples: &Samples) {
        let own = visible(samples).filter(|slot| Some(slot.0) == selected);
        self.while_selected.extend(own.map(|(tube, level, srgb)| ((tube, level), srgb)));
    }
}

#[cfg(test)]
mod tests;
