//! Choosing among all the readings of one picture: the best score wins, and is sure only by a margin.

use geometry::{Picture, Point};
use puzzle::{Board, Cell};

use crate::attempt::Attempt;
use crate::evidence::Flaw;
use crate::fitted::{FLAWLESS, MARGIN};
use crate::proposal::cell_count;
use crate::reading::{Cause, DoubtfulCell, ReadError, Reading, TubeShape};
use crate::stats::best;
use crate::trace::Trace;

/// A reading that scores under this is not worth showing to be corrected: it is a menu or an advert.
const LEAST_SCORE: f32 = -10.0;
/// One that adds up and scores over this has most likely seen the board.
const PLAUSIBLE: f32 = -3.0;
/// So few letters or buttons add up by luck, so such a reading is shown only if it is plausible.
const FEW_TUBES: usize = 5;
/// A reading that leads by less than this may yet meet its rival in the next guess.
pub(crate) const SETTLED: f32 = MARGIN + 2.0;
/// After this many of those, more guesses would only repeat the doubt.
const MOST_SIGHTINGS: usize = 4;
/// A reading that looks this upright is not compared with the picture upside down.
const CLEARLY_UPRIGHT: f32 = 0.5;
/// The uprightness that a photo, and a screenshot, are granted for being given that way up.
const AS_GIVEN: [f32; 2] = [1.0, 1.5];
/// What uprightness is worth in score, between readings at different turns.
const UPRIGHT_WORTH: f32 = 12.0;

/// Who is reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A picture that is most likely upright, to be reported exactly.
    Report,
    /// A tablet at any quarter turn, to be played. The player learns the capacity from its pours.
    Play,
}

/// The readings so far.
pub(crate) struct Ranking {
    purpose: Purpose,
    is_screenshot: bool,
    /// For each number of quarter turns, best first.
    pub by_turns: [Vec<Attempt>; 4],
    sightings: usize,
}

impl Ranking {
    pub fn new(purpose: Purpose, is_screenshot: bool) -> Self {
        Self { purpose, is_screenshot, by_turns: Default::default(), sightings: 0 }
    }

    /// Takes in the readings of one guess.
    pub fn add(&mut self, turns: usize, mut attempts: Vec<Attempt>, trace: &mut Trace) {
        for attempt in &mut attempts {
            if self.purpose == Purpose::Play {
                let learnt_in_play = [
                    Flaw::Subdivided,
                    Flaw::SubdividedMarks,
                    Flaw::UnseenBounds,
                    Flaw::OtherCapacity,
                    Flaw::UnclearRule,
                ];
                learnt_in_play.into_iter().for_each(|flaw| attempt.evidence.forgive(flaw));
            } else if turns == 0 {
                attempt.uprightness += AS_GIVEN[usize::from(self.is_screenshot)];
            }
            note_overlooked(attempt, &self.by_turns[turns]);
            trace.note(|| attempt.summary());
        }
        let is_sighting = |attempt: &Attempt| is_plausible(attempt) && attempt.uprightness > CLEARLY_UPRIGHT;
        self.sightings += usize::from(attempts.iter().any(is_sighting));
        let sure: Vec<Attempt> = attempts.iter().filter(|attempt| attempt.score() > MARGIN).cloned().collect();
        self.by_turns[turns].iter_mut().for_each(|earlier| note_overlooked(earlier, &sure));
        self.by_turns[turns].extend(attempts);
        self.by_turns[turns].sort_by(|a, b| b.score().total_cmp(&a.score()));
    }

    pub fn has_seen_enough(&self) -> bool {
        self.sightings >= MOST_SIGHTINGS
    }

    pub fn is_clearly_upright(&self, turns: usize) -> bool {
        self.by_turns[turns].first().is_some_and(|first| is_plausible(first) && first.uprightness > CLEARLY_UPRIGHT)
    }

    /// The best reading at a turn that would be played otherwise than the first.
    fn rival(&self, turns: usize) -> Option<&Attempt> {
        let (first, others) = self.by_turns[turns].split_first()?;
        let differs = |other: &Board| match self.purpose {
            Purpose::Report => *other != first.reading.board,
            Purpose::Play => runs(other) != runs(&first.reading.board),
        };
        others.iter().find(|other| other.adds_up() && differs(&other.reading.board))
    }

    /// The log of the odds that the best reading at a turn is right, and neither its rival nor something unseen.
    pub fn lead(&self, turns: usize) -> Option<f32> {
        let first = self.by_turns[turns].first().filter(|first| first.adds_up() && first.objections.is_empty())?;
        Some(first.score() - self.rival(turns).map_or(0.0, |rival| rival.score().exp().ln_1p()))
    }

    pub fn is_sure_at(&self, turns: usize) -> bool {
        self.lead(turns).is_some_and(|lead| lead > MARGIN)
    }

    /// Whether it is so sure that no further guess is worth its time.
    pub fn is_settled_at(&self, turns: usize) -> bool {
        self.lead(turns).is_some_and(|lead| lead > SETTLED)
    }

    /// The turn with the best reading. A full board reads as well upside down, so there its looks decide.
    pub fn best_turns(&self) -> Option<usize> {
        let firsts = self.by_turns.iter().enumerate().filter_map(|(turns, all)| Some((turns, all.first()?)));
        let rank = |(_, first): &(usize, &Attempt)| {
            first.score().min(MARGIN) + UPRIGHT_WORTH * first.uprightness.min(CLEARLY_UPRIGHT)
        };
        best(firsts, rank).map(|((turns, _), _)| turns)
    }

    pub fn is_sure(&self) -> bool {
        self.best_turns()
            .is_some_and(|turns| self.is_sure_at(turns) && self.by_turns[turns][0].uprightness > -CLEARLY_UPRIGHT)
    }

    pub fn verdict(mut self) -> Result<Reading, ReadError> {
        let no_board = |why| Err(ReadError::NoBoard { why });
        let Some(turns) = self.best_turns() else { return no_board("nothing in it looks like a row of tubes") };
        let (is_sure, is_report) = (self.is_sure(), self.purpose == Purpose::Report);
        let close_rival = self.rival(turns).filter(|rival| rival.score() > self.by_turns[turns][0].score() - MARGIN);
        let disputed =
            close_rival.map(|rival| differences(&self.by_turns[turns][0].reading.board, &rival.reading.board));
        let first = self.by_turns[turns].swap_remove(0);
        let may_be_luck = first.reading.tubes.len() <= FEW_TUBES && first.adds_up() && !first.capacity_is_open;
        let least = if may_be_luck { PLAUSIBLE } else { LEAST_SCORE };
        if !is_sure && (first.score() < least || first.is_beyond_correction()) {
            no_board("what looks like tubes does not hold whole tubefuls of colours")
        } else if first.dimmed {
            no_board("the tubes are dimmed, as behind a dialog or a win screen")
        } else if is_report && first.adds_up() && first.reading.board.is_sorted() {
            no_board("every tube is already sorted")
        } else if is_sure && !(is_report && first.capacity_is_open) {
            Ok(first.reading)
        } else {
            let cells = first.doubts(disputed.unwrap_or_default());
            Err(ReadError::Doubt { best: Box::new(first.reading), cells })
        }
    }
}

fn is_plausible(attempt: &Attempt) -> bool {
    attempt.adds_up() && attempt.score() > PLAUSIBLE
}

/// Each tube's colours, however many cells each run is.
fn runs(board: &Board) -> Vec<Vec<Cell>> {
    board.tubes.iter().map(|tube| tube.cells.chunk_by(|a, b| a == b).map(|run| run[0]).collect()).collect()
}

/// The places of `board` that `rival` reads otherwise.
fn differences(board: &Board, rival: &Board) -> Vec<DoubtfulCell> {
    let capacities = |board: &Board| board.tubes.iter().map(|tube| tube.capacity).collect::<Vec<_>>();
    if board.tubes.len() != rival.tubes.len() {
        return vec![DoubtfulCell { tube: board.tubes.len() - 1, level: 0, cause: Cause::UnclearTube }];
    } else if let Some(tube) = capacities(board).iter().zip(capacities(rival)).position(|(own, other)| *own != other) {
        return vec![DoubtfulCell { tube, level: 0, cause: Cause::Capacity }];
    }
    let places =
        board.tubes.iter().enumerate().flat_map(|(tube, own)| (0..own.capacity).map(move |level| (tube, level)));
    let pair = |(tube, level): (usize, usize)| [board, rival].map(|it| it.tubes[tube].cells.get(level).copied());
    let pairs: Vec<[Option<Cell>; 2]> = places.clone().map(pair).collect();
    // The two number their colours as they please, so a cell is disputed if they give it different company.
    let count = |is_like: &dyn Fn(&&[Option<Cell>; 2]) -> bool| pairs.iter().filter(is_like).count();
    let is_disputed = |own: [Option<Cell>; 2]| {
        2 * count(&|other| **other == own) <= count(&|other| other[0] == own[0]).max(count(&|other| other[1] == own[1]))
    };
    let disputed = places.filter(|&place| is_disputed(pair(place)));
    disputed.map(|(tube, level)| DoubtfulCell { tube, level, cause: Cause::CloseColours }).collect()
}

/// Trying again must not get round a doubt by overlooking its cause: whatever another reading that added up took for a
/// tube has to be accounted for.
fn note_overlooked(attempt: &mut Attempt, others: &[Attempt]) {
    let (tubes, cells) = (&attempt.reading.tubes, cell_count(&attempt.reading.board));
    let width = tubes[0].outline[0].distance(tubes[0].outline[1]);
    let is_known = |place: Point<Picture>| {
        tubes.iter().any(|tube| is_within(place, tube))
            || attempt.set_aside.iter().any(|other| other.distance(place) < width)
    };
    let witnesses = others
        .iter()
        .filter(|other| other.adds_up() && other.score() > LEAST_SCORE && 2 * cell_count(&other.reading.board) > cells);
    for witness in witnesses {
        let credit = witness.score() / FLAWLESS;
        let taken = witness.reading.tubes.iter().map(|tube| (tube.centre, Flaw::OverlookedTube, credit));
        let unclear = witness.unclear.iter().map(|&(place, fit)| (place, Flaw::UnclearTube, fit));
        for (place, flaw, size) in taken.chain(unclear).filter(|(place, ..)| !is_known(*place)) {
            let (tube, _) =
                best(0..tubes.len(), |&tube| -tubes[tube].centre.distance(place) as f32).unwrap_or_default();
            attempt.evidence.note_at(flaw, size, (tube, 0));
        }
    }
}

fn is_within(place: Point<Picture>, tube: &TubeShape) -> bool {
    let [top_left, top_right, _, bottom_left] = tube.outline;
    [top_right - top_left, bottom_left - top_left]
        .into_iter()
        .all(|side| (0.0..side.dot(side)).contains(&(place - top_left).dot(side)))
}
