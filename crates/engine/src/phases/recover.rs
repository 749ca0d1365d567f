//! Getting ready, and putting things right.

use crate::event::{Event, Outcome};
use crate::game::Ending;
use crate::level::LevelRun;
use crate::phase::{Phase, Trouble};
use crate::touchscreen::ScreenError;
use crate::world::Request;

/// Recoveries with no move between them before the robot gives up.
const MOST_IN_A_ROW: u32 = 9;
/// Recoveries in one level, so that a bystander who undoes every move cannot keep it going for ever.
const MOST_IN_A_LEVEL: u32 = 80;
/// Every this many recoveries in a row, the gantry is homed in case it has slipped unseen.
const HOME_EVERY: u32 = 3;

pub(super) fn prepare(level: &mut LevelRun) -> Result<(), ScreenError> {
    if level.start.mechanics.travel.has_gantry() && !level.is_screen_away() {
        level.say(Event::Homing);
    }
    level.is_prepared = false;
    level.ask(Request::Prepare)?;
    level.is_prepared = true;
    Ok(())
}

/// The phase that takes nothing for granted.
pub(super) fn afresh(level: &LevelRun) -> Phase {
    if level.is_prepared { Phase::read() } else { Phase::Prepare }
}

pub(super) fn step(level: &mut LevelRun, trouble: &Trouble) -> Phase {
    let reason = match trouble {
        Trouble::Slipped => ScreenError::Slipped.to_string(),
        Trouble::Covered => "the board went out of view".into(),
        Trouble::Unexpected(reason) => reason.clone(),
    };
    let (setbacks, moves) = (&mut level.setbacks, level.game.moves());
    if std::mem::replace(&mut setbacks.moves_then, moves) != moves {
        setbacks.in_a_row = 0;
    }
    (setbacks.in_a_row, setbacks.in_level) = (setbacks.in_a_row + 1, setbacks.in_level + 1);
    tracing::debug!(setbacks.in_a_row, setbacks.in_level, "setback");
    let gave_up = |why: String| Phase::Done(Ending::new(Outcome::GaveUp, why));
    if setbacks.in_a_row > MOST_IN_A_ROW {
        return gave_up(format!("{MOST_IN_A_ROW} tries made no {}; the last time, {reason}", level.game.move_name()));
    } else if setbacks.in_level > MOST_IN_A_LEVEL {
        return gave_up(format!("{MOST_IN_A_LEVEL} things went wrong in one level; the last was that {reason}"));
    }
    level.is_prepared &= !matches!(trouble, Trouble::Slipped) && !setbacks.in_a_row.is_multiple_of(HOME_EVERY);
    // An advert or a win screen is no fault, unless the board keeps going with no move between.
    if !matches!(trouble, Trouble::Covered) || setbacks.in_a_row > 1 {
        level.keep_frame(&serde_json::json!({"event": "surprise", "reason": reason}));
        level.say(Event::Recovering { reason });
    }
    afresh(level)
}
