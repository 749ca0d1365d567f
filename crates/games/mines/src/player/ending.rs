//! Telling a win from a loss, and an unlucky guess from a mistake.

use std::time::Duration;

use engine::{Ending, Outcome};

use super::level::{Level, Tapped};
use crate::{Cell, Position};

/// How long the board must stay behind a dialog's veil, or out of sight after taps that must have cleared it, before the
/// game counts as over. The second outlasts most adverts.
const VEILED_FOR: Duration = Duration::from_millis(2500);
const HIDDEN_FOR: Duration = Duration::from_secs(12);
/// One opening is believed to clear the board only if at most this share of it was undecided, or the game
/// itself has answered with a dialog.
const MOST_UNDECIDED: f64 = 0.2;

/// Whether the taps that have not been seen to land can have won the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Prospect {
    Cannot,
    May,
    Must,
}

impl Level {
    /// The ending that a newly read position shows, before it is remembered.
    pub(super) fn ending_in(&self, position: &Position) -> Option<Ending> {
        if position.count(Cell::Mine) > 0 {
            let hit = self.pending.iter().find(|tap| position.cells()[tap.cell] == Cell::Mine);
            // Some games show the mines of a won game too.
            let is_cleared =
                hit.is_none() && position.count(Cell::Covered) == 0 && self.prospect(false) != Prospect::Cannot;
            return Some(if is_cleared { Ending::won() } else { self.loss(hit) });
        }
        // Many flag the last mines themselves, which settles it when the total is not known.
        let flags = position.count(Cell::Flag);
        let is_self_flagged = position.count(Cell::Covered) == 0 && flags > self.memory.position.count(Cell::Flag) + 1;
        let is_cleared = is_cleared(position, self.total.mines());
        (is_cleared || (is_self_flagged && self.prospect(false) != Prospect::Cannot)).then(Ending::won)
    }

    /// The ending once the board has been hidden or unreadable for so long since the last tap.
    pub(super) fn ending_unseen(&self, lasted: Duration, is_veiled: bool) -> Option<Ending> {
        let (prospect, guess) = (self.prospect(is_veiled), self.pending.iter().find(|tap| tap.risk > 0.0));
        let patience = match prospect {
            _ if is_veiled => VEILED_FOR,
            Prospect::Must if guess.is_none() => HIDDEN_FOR,
            // No wait tells this from an advert: only the next button does.
            _ => Duration::MAX,
        };
        match (prospect, guess) {
            _ if lasted < patience => None,
            (Prospect::Cannot, None) => None,
            (Prospect::Cannot, Some(_)) => Some(self.loss(guess)),
            (_, None) => Some(Ending::won()),
            (_, Some(_)) => Some(Ending::new(Outcome::Lost, "the game ended on a guess, and hid whether that won it")),
        }
    }

    pub(super) fn loss(&self, hit: Option<&Tapped>) -> Ending {
        let place = |tap: &Tapped| self.memory.position.size().place(tap.cell);
        let reason = match hit {
            Some(tap) if tap.risk > 0.0 => {
                format!(
                    "an unlucky guess: no cell was safe, and {} had a risk of {}",
                    place(tap),
                    crate::percent(tap.risk)
                )
            }
            Some(tap) => {
                format!("a mistake: {} was taken for safe, so a cell or the number of mines was misread", place(tap))
            }
            None => "a mistake: a mine was opened that the robot did not aim at".into(),
        };
        Ending::new(Outcome::Lost, reason)
    }

    fn prospect(&self, is_veiled: bool) -> Prospect {
        let (size, risks) = (self.memory.position.size(), &self.analysis.risks);
        let is_mine = |cell: usize| risks[cell] == Some(1.0);
        // Everything that the taps would open if no undecided cell were a mine.
        let mut is_reached = vec![false; size.cells()];
        let mut next: Vec<usize> = self.pending.iter().map(|tap| tap.cell).chain(self.opened_unseen()).collect();
        while let Some(cell) = next.pop() {
            if !std::mem::replace(&mut is_reached[cell], true) && !size.around(cell).any(is_mine) {
                next.extend(size.around(cell).filter(|&near| risks[near].is_some()));
            }
        }
        let is_undecided = |cell: &usize| risks[*cell].is_some_and(|risk| 0.0 < risk && risk < 1.0);
        let undecided = (0..size.cells()).filter(is_undecided);
        let unreached = undecided.clone().filter(|&cell| !is_reached[cell]).count();
        let mines_left = self.total.mines().map(|mines| mines.saturating_sub(self.analysis.certain.len()));
        let undecided = undecided.count();
        if self.pending.is_empty()
            || self.analysis.safe.iter().any(|&cell| !is_reached[cell])
            || (!is_veiled && undecided as f64 > MOST_UNDECIDED * size.cells() as f64)
            || unreached > mines_left.unwrap_or(MOST_WALLED_IN)
        {
            Prospect::Cannot
        } else if undecided == 0 {
            Prospect::Must
        } else {
            Prospect::May
        }
    }
}

/// With no total, this many undecided cells may all be mines.
const MOST_WALLED_IN: usize = 6;

/// Whether only mines are covered.
pub(super) fn is_cleared(position: &Position, mines: Option<usize>) -> bool {
    let covered = position.cells().iter().filter(|cell| cell.is_covered()).count();
    let has_no_move = |mines| crate::analyse(position, mines).is_ok_and(|analysis| analysis.best.is_none());
    has_no_move(None) || (mines == Some(covered) && has_no_move(mines))
}
