//! The one step of the state machine, and what it does about orders and faults in any phase.

mod approach;
mod gate;
mod read;
mod recover;
pub(crate) mod spot;
mod wait;

use std::time::Duration;

use crate::event::{Event, Outcome, Summary};
use crate::game::Ending;
use crate::level::LevelRun;
use crate::phase::{Phase, Trouble, Watch};
use crate::touchscreen::ScreenError;
use crate::waiting::Cause;
use crate::world::Request;

/// The pause before a screen that is unavailable is asked again.
const RETRY: Duration = Duration::from_millis(250);

/// Plays one level from its start to its end.
pub(crate) fn play_level(level: &mut LevelRun) -> Summary {
    let began = level.now;
    level.game.begin_level();
    level.say(Event::Level { game: level.game.name().into(), level: level.start.level });
    let mut phase = if level.is_prepared { Phase::read() } else { Phase::Prepare };
    let Ending { outcome, reason } = loop {
        if let Phase::Done(ending) = phase {
            break ending;
        }
        step(level, &mut phase);
    };
    level.drop_owners_touch("the level is over");
    if let Some(reason) = reason.as_ref().filter(|_| outcome != Outcome::Stopped) {
        level.keep_frame(&serde_json::json!({"event": "failure", "reason": reason}));
    }
    let _ = level.ask(Request::End(outcome));
    let summary = Summary {
        outcome,
        moves: level.game.moves(),
        move_name: level.game.move_name().into(),
        seconds: level.now.saturating_sub(began).as_millis() as f64 / 1000.0,
        reason,
        details: level.game.summary(),
    };
    level.say(Event::Finished(summary.clone()));
    summary
}

/// Does a little of the work of `phase`, and moves on to another phase if it is time to.
pub(crate) fn step(level: &mut LevelRun, phase: &mut Phase) {
    level.heeds_pause = !phase.serves_owner() && !matches!(phase, Phase::Paused { .. });
    let next = match &mut *phase {
        _ if level.is_stopped => Err(ScreenError::Stopped),
        Phase::Paused { by_owner } => wait::paused(level, by_owner),
        _ if level.start.paused && level.heeds_pause => wait::pause(level, true),
        Phase::Prepare => recover::prepare(level).map(|()| Some(Phase::read())),
        Phase::Read(survey) => read::step(level, survey),
        Phase::Plan => Ok(Some(approach::follow(level.next_step(), Watch::default()))),
        Phase::Approach(touch, watch) => approach::step(level, Some(touch), watch),
        Phase::Verify(watch) => approach::step(level, None, watch),
        Phase::Seek { button, since } => spot::seek(level, button, since),
        Phase::Aim(spot, heading) => spot::aim(level, spot, heading),
        Phase::Reach(spot, surroundings) => spot::reach(level, spot, surroundings),
        Phase::Touch(target, look) => gate::pass(level, target, look),
        Phase::Recover(trouble) => Ok(Some(recover::step(level, trouble))),
        Phase::Wait(ending) => wait::for_owner(level, ending),
        Phase::Done(_) => Ok(None),
    };
    if let Some(next) = next.unwrap_or_else(|error| after_error(level, phase, error)) {
        if next.name() != phase.name() {
            tracing::debug!(from = phase.name(), to = next.name(), "phase");
        }
        *phase = next;
    }
}

fn after_error(level: &mut LevelRun, phase: &Phase, error: ScreenError) -> Option<Phase> {
    tracing::debug!(%error, phase = phase.name(), "screen");
    let ends = |outcome: Outcome| Some(Phase::Done(Ending::new(outcome, error.to_string())));
    if phase.serves_owner() && !matches!(error, ScreenError::Stopped | ScreenError::Fault(_)) {
        level.is_prepared &= error != ScreenError::Slipped;
        return Some(spot::refuse(level, None, &error.to_string()));
    }
    match &error {
        ScreenError::Stopped => ends(Outcome::Stopped),
        ScreenError::Fault(_) => ends(Outcome::HardwareFault),
        ScreenError::OutOfReach => ends(Outcome::GaveUp),
        ScreenError::Slipped => Some(Phase::Recover(Trouble::Slipped)),
        // The order that cancelled it is heeded at the next step.
        ScreenError::Cancelled => Some(recover::afresh(level)),
        ScreenError::InUse(reason) => {
            level.say(Event::Waiting { reason: reason.clone() });
            wait::pause(level, false).unwrap_or_default()
        }
        ScreenError::Unavailable(reason) => {
            if level.keep_waiting(Cause::Screen, reason, &[]).is_some() {
                return ends(Outcome::HardwareFault);
            }
            match level.sleep(RETRY) {
                Err(stop @ ScreenError::Stopped) => after_error(level, phase, stop),
                // The gate's look will be stale, and the touch may or may not have been made.
                _ => matches!(phase, Phase::Touch(..)).then(|| recover::afresh(level)),
            }
        }
    }
}
