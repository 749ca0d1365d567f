//! Finding the board again in mid-level, with all that is known of its places, sizes and colours.

use std::time::Duration;

use engine::{Ending, Look, Reading, Report};
use puzzle::Board;
use serde_json::json;

use crate::appearance::{Appearance, Samples};
use crate::boards::{agrees, is_freshly_dealt, may_be_won, pattern, same_shape, uncovered};
use crate::in_place::{is_dimmed, misfits_under_glare, read_in_place, shows_in_new_light};
use crate::layout::{Shift, TubeLayout, turned_over, upended};
use crate::level::Level;
use crate::scan::{Doubt, Found, Scan, Scanned};
use crate::tracker::{Tracker, Ways};

/// How long other tubes than before must stand there. A tube in mid-pour is missing from its place for less.
const NEW_LAYOUT_SETTLES: Duration = Duration::from_secs(3);
/// How long a game is left after a board that has only just been found, in case a pour has only just ended.
const AFTER_FINDING: Duration = Duration::from_millis(600);
/// How long a game is given to call a level won whose colours are sorted, though some are still masked.
const WIN_DELAY: Duration = Duration::from_secs(3);
/// A selection this likely accounts for a tube out of place without the reader's being asked.
const PLAUSIBLE: f64 = 0.15;

/// What the search for the board has met so far.
#[derive(Debug, Default)]
pub(crate) struct Reread {
    /// A board read in place from a moving picture, which the next look must bear out.
    unconfirmed: Option<Board>,
    new_layout_since: Option<Duration>,
    /// Whether the look before showed a win screen.
    saw_win_screen: bool,
}

/// A board, in this level's colour numbers, and where its tubes now stand if that or the light is new.
struct Seen {
    board: Board,
    lifted: Option<usize>,
    layout: Option<TubeLayout>,
}

impl Reread {
    /// Gives the scan's refusal if the board is not found.
    pub fn read(
        &mut self,
        (level, ways): (&mut Level, &mut Ways),
        scan: &mut Scan,
        look: &Look,
        report: &mut Report,
    ) -> Result<Reading, Scanned> {
        let samples = level.tracker.layout.sample(&level.tracker.appearance, look);
        // On a tablet that has been moved, the old places can look like a win. So then the reader is asked first.
        let may_have_moved = level.tracker.screen.is_covered(look) || scan.awaits_confirmation();
        if !level.wants_reader
            && let Some(seen) =
                recognise(level, ways, &samples, PLAUSIBLE).or_else(|| turn_over(level, ways, look, report))
            && !(may_have_moved && seen.board.is_sorted())
        {
            return Ok(self.adopt((level, ways), seen, look, report));
        }
        let scanned =
            scan.read(look, level.tracker.layout.area(), look.is_upright().then(|| level.tracker.layout.down()));
        let refusal = match scanned {
            Scanned::Found(found) => match self.take_reading((level, ways), &found, look, report) {
                Reading::Absent => Scanned::NoBoard,
                reading => return Ok(reading),
            },
            // What is known is in question, so it must not forestall the reading that is about to be borne out.
            Scanned::Again if level.wants_reader && scan.awaits_confirmation() => return Ok(Reading::Again),
            Scanned::Again if level.tracker.awaited_win().is_some() && scan.awaits_unsorted() => {
                return Ok(Reading::Again);
            }
            refusal => refusal,
        };
        let known = recognise(level, ways, &samples, PLAUSIBLE)
            .or_else(|| scan.doubts().find_map(|doubt| with_doubt(level, doubt, look)))
            .or_else(|| scan.doubts().find_map(|doubt| the_known_way_up(level, &doubt.best, look)))
            .or_else(|| in_new_light(level, &samples))
            .or_else(|| recognise(level, ways, &samples, 0.0))
            .or_else(|| around_a_lifted_tube(level, &samples))
            .or_else(|| if let Scanned::Doubt(doubt) = &refusal { under_glare(level, doubt, look) } else { None });
        if let Some(seen) = known {
            *scan = Scan::default();
            return Ok(self.adopt((level, ways), seen, look, report));
        } else if level.sorted_under_masks.is_some() && look.obstruction().is_none() {
            return Ok(Reading::Ended(level.win(ways, report)));
        } else if let Some(ending) = level.win_if_begun(ways, report) {
            return Ok(Reading::Ended(ending));
        }
        let is_in_place = |doubt: &Doubt| {
            Shift::between(&level.tracker.layout.places, &TubeLayout::new(&doubt.best.tubes, look).places).is_some()
        };
        // Tubes that the reader finds undimmed have only a new light on them.
        let is_win_screen = !scan.doubts().any(is_in_place) && shows_win_screen(level, ways, look, &samples);
        match (std::mem::replace(&mut self.saw_win_screen, is_win_screen), is_win_screen) {
            (true, true) => Ok(Reading::Ended(level.win(ways, report))),
            (false, true) => Ok(Reading::Again),
            _ => Err(refusal),
        }
    }

    fn take_reading(
        &mut self,
        (level, ways): (&mut Level, &mut Ways),
        found: &Found,
        look: &Look,
        report: &mut Report,
    ) -> Reading {
        if let Some(seen) = the_known_way_up(level, &found.reading, look) {
            return self.adopt((level, ways), seen, look, report);
        }
        let (reading, tracker) = (&found.reading, &mut level.tracker);
        let layout = TubeLayout::new(&reading.tubes, look);
        let shift = Shift::between(&tracker.layout.places, &layout.places);
        let is_new_deal = is_freshly_dealt(&reading.board)
            && !may_be_won(&reading.board)
            && ![&tracker.first.2, tracker.board()].iter().any(|known| pattern(known) == pattern(&reading.board));
        if tracker.awaited_win().is_some() && is_new_deal && reading.board.borders() > 1 {
            return Reading::Ended(level.win(ways, report));
        }
        if shift.is_some() && same_shape(tracker.board(), &reading.board) {
            let believed = likest(tracker, &reading.board);
            let board = tracker.memory.renumber(reading, Some(&believed));
            if is_new_deal
                && is_freshly_dealt(&tracker.first.2)
                && board.tubes.iter().zip(&believed.tubes).filter(|(a, b)| a != b).count() > 2
            {
                tracker.memory.forget_uncovered();
                tracker.first = (reading.clone(), look.clone(), board.clone());
            }
            tracker.memory.reconcile(&believed, &board);
            tracker.appearance.blind.clone_from(&found.corrected);
            report.keep_frame(finding(found));
            self.unconfirmed = Some(board.clone());
            return self.adopt(
                (level, ways),
                Seen { board, lifted: reading.lifted, layout: Some(layout) },
                look,
                report,
            );
        } else if let Some(seen) = shift.and_then(|shift| on_moved_tubes(level, &shift, look)) {
            return self.adopt((level, ways), seen, look, report);
        }
        // A hand over a tube leaves one tube fewer, and parts of a win screen or an advert pass for a few full tubes.
        let (tubes, known) = (reading.tubes.len(), level.tracker.layout.places.len());
        let is_under_hand = look.obstruction() == Some(engine::Obstruction::Hand) && tubes < known;
        if is_under_hand || (reading.board.is_sorted() && tubes != known) {
            return Reading::Absent;
        } else if look.time() < *self.new_layout_since.get_or_insert(look.time()) + NEW_LAYOUT_SETTLES {
            return Reading::Again;
        }
        *self = Self::default();
        report.keep_frame(finding(found));
        if reading.board.is_sorted() {
            return Reading::Ended(level.win(ways, report));
        }
        ways.down = None;
        *level = begin(found, look, ways, level.pours, report);
        Reading::Position
    }

    /// Takes a board for the truth, and learns from how it differs from what was expected.
    fn adopt(
        &mut self,
        (level, ways): (&mut Level, &mut Ways),
        seen: Seen,
        look: &Look,
        report: &mut Report,
    ) -> Reading {
        let Seen { mut board, mut lifted, layout } = seen;
        // A lifted target looks full, and in new light the source looks changed.
        if board.is_sorted()
            && layout.is_none()
            && let samples = level.tracker.layout.sample(&level.tracker.appearance, look)
            && let Some(pour) = level.tracker.unmade_last_pour(look, &samples)
        {
            (board, lifted) = (level.tracker.board().clone(), Some(pour.to));
        }
        let (possibilities, tapped_at) = (&level.tracker.possibilities, level.tracker.evidence.tapped_at);
        let mut ranked = possibilities.ranked().into_iter().map(|(candidate, _)| candidate);
        let candidate = ranked.find(|&candidate| agrees(&possibilities.candidates[candidate].board, &board));
        let has_failed = candidate == Some(0) && level.tracker.awaited().is_some();
        let is_unconfirmed = !look.is_still() && self.unconfirmed.replace(board.clone()).as_ref() != Some(&board);
        let may_yet_win =
            !board.is_sorted() && level.sorted_under_masks.is_some_and(|then| look.time() < then + WIN_DELAY);
        if is_unconfirmed || may_yet_win || (has_failed && look.time() < tapped_at + ways.timing.deadline()) {
            return Reading::Again;
        }
        *self = Self::default();
        tracing::debug!(?candidate, ?lifted, is_new = layout.is_some(), board = ?pattern(&board), "adopted");
        match candidate {
            Some(_) if has_failed => level.note_failure(ways, report),
            Some(candidate) => level.count(ways, candidate, board, report),
            None => {
                level.planner.was_disturbed |= pattern(&board) != pattern(&level.tracker.first.2);
                level.tracker.memory.note_uncovered(&level.tracker.board().clone(), &board);
                level.replace_board(board, &ways.habits, lifted);
            }
        }
        lifted.into_iter().for_each(|tube| level.tracker.possibilities.allow(&[Some(tube)], 0.8));
        if layout.is_none() && candidate == Some(0) {
            level.heed_signs(ways, look);
        }
        let tracker = &mut level.tracker;
        let cases = tracker.possibilities.cases().into_iter();
        let selected = cases.max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|((_, selected), _)| selected);
        match layout {
            Some(layout) => tracker.relearn(layout, look, lifted.or(selected)),
            None => tracker.learn_looks(look, lifted.or(selected)),
        }
        tracker.announce(&ways.habits, report);
        let is_won = tracker.board().is_sorted();
        if !is_won && !ways.must_uncover && tracker.is_sorted(tracker.board()) {
            if level.sorted_under_masks.take().is_none() {
                level.sorted_under_masks = Some(look.time());
                return Reading::Again;
            }
            if tracker.screen.has_news(&tracker.first.1, look) {
                return Reading::Ended(Ending::won());
            }
            ways.must_uncover = true;
            report.learnt("this game is won only once every hidden cell has been uncovered");
        }
        level.sorted_under_masks = None;
        level.is_freshly_read |= level.wants_reader;
        (level.wants_reading, level.wants_reader) = (false, false);
        level.listens_at = ways.timing.listens_at(tapped_at, look.time()).max(look.time() + AFTER_FINDING);
        level.forget_aim();
        if is_won { Reading::Ended(Ending::won()) } else { Reading::Position }
    }
}

/// Starts on a board from nothing.
pub(crate) fn begin(found: &Found, look: &Look, ways: &Ways, pours: usize, report: &mut Report) -> Level {
    let mut tracker = Tracker::new(&found.reading, look, &ways.habits);
    tracker.appearance.blind.clone_from(&found.corrected);
    tracker.announce(&ways.habits, report);
    Level::new(tracker, pours)
}

pub(crate) fn finding(found: &Found) -> serde_json::Value {
    json!({"event": "reading", "board": found.reading.puzzle(), "corrected": !found.is_plain})
}

/// Of the boards that are expected, and the one that a restart gives, the one most like a new reading.
fn likest(tracker: &Tracker, read: &Board) -> Board {
    let shape = |cells: &[puzzle::Cell]| cells.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>();
    let alike = |board: &&Board| {
        board.tubes.iter().zip(&read.tubes).filter(|(a, b)| shape(&a.cells) == shape(&b.cells)).count()
    };
    let candidates = tracker.possibilities.candidates.iter().map(|candidate| &candidate.board).rev();
    [&tracker.first.2].into_iter().chain(candidates).max_by_key(alike).unwrap_or(tracker.board()).clone()
}

/// The board that the samples show in the places and the light that are known, with at most one tube lifted.
fn recognise(level: &Level, ways: &Ways, samples: &Samples, least_chance: f64) -> Option<Seen> {
    let (tracker, expected) = (&level.tracker, level.tracker.expectation(&ways.timing));
    let is_there = !expected.upheaval(samples).1;
    let ranked =
        tracker.possibilities.ranked().into_iter().map(|(index, _)| &tracker.possibilities.candidates[index].board);
    let fitting = ranked
        .filter(|board| is_there && expected.misfits(board, samples).is_empty())
        .find(|board| board.validate().is_ok());
    if let Some(board) = fitting.cloned().or_else(|| read_in_place(tracker.board(), &tracker.appearance, samples)) {
        return Some(Seen { board, lifted: None, layout: None });
    }
    let misfits = expected.misfits(tracker.board(), samples);
    let is_lifted = |&tube: &usize| {
        let chance = tracker.possibilities.chance_that(|state| state.candidate == 0 && state.selected == Some(tube));
        let share = chance / tracker.possibilities.chance_that(|state| state.candidate == 0);
        is_there && share >= least_chance && expected.accounts_for(Some(tube), &misfits)
    };
    let lifted = misfits.iter().map(|slot| slot.0).find(is_lifted)?;
    Some(Seen { board: tracker.board().clone(), lifted: Some(lifted), layout: None })
}

/// The board after someone else's pour, if only one tube cannot be read in place and the counts leave it as it was.
fn around_a_lifted_tube(level: &Level, samples: &Samples) -> Option<Seen> {
    let tracker = &level.tracker;
    (0..samples.len()).find_map(|tube| {
        let samples = tracker.layout.without_lifted(samples.clone(), tube);
        let board = read_in_place(tracker.board(), &tracker.appearance, &samples)?;
        (board != *tracker.board() && !may_be_won(&board)).then_some(Seen { board, lifted: Some(tube), layout: None })
    })
}

/// Full and empty tubes look the same either way up, so until a pour has been seen that is only a guess.
fn turn_over(level: &mut Level, ways: &mut Ways, look: &Look, report: &mut Report) -> Option<Seen> {
    let (reading, first_look, _) =
        Some(&level.tracker.first).filter(|_| level.tracker.awaited().is_some() && !look.is_upright())?;
    let turned = Tracker::new(&turned_over(reading).filter(|_| level.is_freshly_read)?, first_look, &ways.habits);
    let board = read_in_place(turned.board(), &turned.appearance, &turned.layout.sample(&turned.appearance, look))?;
    if is_freshly_dealt(&board) {
        return None;
    }
    report.learnt("the tablet lies the other way up");
    ways.down = Some(turned.layout.down());
    *level = Level::new(turned, level.pours + 1);
    Some(Seen { board, lifted: None, layout: None })
}

/// The known tubes, where the reader has found them although it cuts or counts them otherwise.
fn on_moved_tubes(level: &Level, shift: &Shift, look: &Look) -> Option<Seen> {
    let tracker = &level.tracker;
    let layout = tracker.layout.shifted(shift, look);
    let appearance = tracker.appearance.moved_to(&layout.shapes);
    let samples = layout.sample(&appearance, look);
    let board = read_in_place(tracker.board(), &appearance, &samples)
        .or_else(|| in_new_light(level, &samples).map(|it| it.board))?;
    Some(Seen { board, lifted: None, layout: Some(layout) })
}

/// The known tubes, where the reader has found them upside down and with unexpected contents. Pale air can pass for a
/// colour that way, and the level's pours have shown which way is down.
fn the_known_way_up(level: &Level, reading: &reader::Reading, look: &Look) -> Option<Seen> {
    let Tracker { layout, possibilities, .. } = &level.tracker;
    let turned = TubeLayout::new(&upended(&reading.tubes), look);
    let is_expected = possibilities.candidates.iter().any(|it| pattern(&it.board) == pattern(&reading.board));
    if level.pours == 0 || is_expected || turned.down().dot(layout.down()) < 0.5 {
        return None;
    }
    on_moved_tubes(level, &Shift::between(&layout.places, &turned.places)?, look)
}

/// A doubtful reading is good enough if it is just what was expected, or shows where the tubes now stand.
fn with_doubt(level: &Level, doubt: &Doubt, look: &Look) -> Option<Seen> {
    let layout = TubeLayout::new(&doubt.best.tubes, look);
    let shift = Shift::between(&level.tracker.layout.places, &layout.places)?;
    let samples = layout.sample(&Appearance::new(&layout.shapes), look);
    let boards =
        level.tracker.possibilities.candidates.iter().map(|candidate| &candidate.board).chain([&level.tracker.first.2]);
    let is_it = |board: &&Board| same_shape(board, &doubt.best.board) && pattern(board) == pattern(&doubt.best.board);
    match boards.into_iter().find(is_it).filter(|board| !is_dimmed(board, &level.tracker.appearance, &samples)) {
        Some(board) => Some(Seen { board: board.clone(), lifted: doubt.best.lifted, layout: Some(layout) }),
        None => on_moved_tubes(level, &shift, look),
    }
}

fn in_new_light(level: &Level, samples: &Samples) -> Option<Seen> {
    let tracker = &level.tracker;
    let boards = tracker.possibilities.candidates.iter().map(|candidate| &candidate.board).chain([&tracker.first.2]);
    let board = boards
        .filter(|board| board.validate().is_ok())
        .find(|board| shows_in_new_light(board, &tracker.appearance, samples))?;
    Some(Seen { board: board.clone(), lifted: None, layout: Some(tracker.layout.clone()) })
}

/// When every way of looking has left the tubes in doubt: the expected board that the picture contradicts least, if
/// that is by no more than a smudge would. It is never a win, and a pour that fails will show it to be wrong.
fn under_glare(level: &Level, doubt: &Doubt, look: &Look) -> Option<Seen> {
    let tracker = &level.tracker;
    let shift = Shift::between(&tracker.layout.places, &TubeLayout::new(&doubt.best.tubes, look).places)?;
    let layout = tracker.layout.shifted(&shift, look);
    let samples = layout.sample(&Appearance::new(&layout.shapes), look);
    let ranked = tracker.possibilities.ranked().into_iter().map(|it| &tracker.possibilities.candidates[it.0].board);
    let weighed = ranked.chain([&tracker.first.2]).filter_map(|it| Some((misfits_under_glare(it, &samples)?, it)));
    let (misfits, board) = weighed.min_by_key(|it| it.0)?;
    let is_playable = !may_be_won(board) && board.validate().is_ok() && uncovered(board).is_none();
    (misfits <= 1 && is_playable && !is_dimmed(board, &tracker.appearance, &samples)).then(|| Seen {
        board: board.clone(),
        lifted: doubt.best.lifted,
        layout: Some(layout),
    })
}

fn shows_win_screen(level: &Level, ways: &Ways, look: &Look, samples: &Samples) -> bool {
    let tracker = &level.tracker;
    // A board that is in plain view and cannot be read is no win screen.
    if !tracker.expectation(&ways.timing).upheaval(samples).1 && !tracker.screen.is_covered(look) {
        return false;
    }
    // Some games do not wait for the tubes to be full, or for every cell to show.
    let may_have_ended = may_be_won(tracker.board()) && !level.is_freshly_read && tracker.awaited().is_none();
    tracker.shows_win_screen(look, samples, level.was_veiled())
        || (may_have_ended && look.obstruction().is_none() && tracker.screen.lies_under(look))
}
