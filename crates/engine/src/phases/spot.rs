//! Buttons and the owner's taps: places that are touched because of how they look.
//!
//! On arrival the stylus hides the spot itself. So it stops just short for a last sight of it, and what is compared at
//! the gate is whatever stood still around it then.

use std::time::Duration;

use geometry::{Glass, Point, Rect};
use watch::{Pose, Swatch};

use super::recover::afresh;
use crate::button::RESTART;
use crate::event::{Event, Outcome};
use crate::game::Ending;
use crate::level::LevelRun;
use crate::look::Look;
use crate::phase::{Phase, Spot, Target};
use crate::surroundings::Surroundings;
use crate::touchscreen::ScreenError;
use crate::waiting::Cause;
use crate::world::Request;

/// Millimetres by which a spot may seem to have moved at the last sight of it.
const DRIFT: f64 = 1.5;
/// The time between the two looks that tell what stands still.
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// How long a game is given to answer a button.
const BUTTON_ANSWER: Duration = Duration::from_millis(1200);
/// How long a button that the game asked for may be missing before the screen is read again.
const SEEK_FOR: Duration = Duration::from_secs(6);

pub(super) const CHANGED: &str = "that spot has changed since it was chosen";

/// Takes up the touch that the owner has asked for, as `look` shows the spot.
pub(crate) fn for_owner(level: &mut LevelRun, look: &Look) -> Option<Phase> {
    let at = level.owners_touch?;
    let (width, height) = look.frame().image.dimensions();
    // Outside the picture the lens model can fold back onto the bed.
    let in_picture = (0.0..f64::from(width)).contains(&at.x) && (0.0..f64::from(height)).contains(&at.y);
    let pose = Pose::turned(look.glass_from_picture(at), 0.0);
    if !in_picture || !level.start.mechanics.travel.reaches(pose.origin) {
        level.drop_owners_touch(&ScreenError::OutOfReach.to_string());
    }
    level.owners_touch.take()?;
    let swatch = Swatch::take(|at| look.colour(at).filter(|_| look.is_upright() || look.shows(at)), pose);
    Some(Phase::Aim(Spot { pose, look: swatch, button: None }, None))
}

/// Takes up a taught button that has been found.
pub(super) fn for_button(level: &mut LevelRun, index: usize, pose: Pose) -> Phase {
    let button = &level.start.buttons[index];
    tracing::debug!(button.name, x = pose.origin.x, y = pose.origin.y, "found");
    let tries = level.presses.get(&index).map_or(0, |tries| tries.0);
    level.presses.insert(index, (tries + 1, level.now));
    Phase::Aim(Spot { pose, look: Some(button.swatch().clone()), button: Some(button.name.clone()) }, None)
}

/// Looks for a button that the game has asked for.
pub(super) fn seek(
    level: &mut LevelRun,
    name: &str,
    since: &mut Option<Duration>,
) -> Result<Option<Phase>, ScreenError> {
    if since.is_none() {
        level.ask(Request::Clear)?;
    }
    if !level.arrive()? {
        return Ok(None);
    }
    let since = *since.get_or_insert(level.now);
    let look = level.look(true)?;
    level.show(&look);
    let placed = level.placed_restart().filter(|_| name == RESTART);
    if let Some(Ok(button)) = &placed
        && let Some(pose) = button.find(&look, look.screen().as_slice())
    {
        return Ok(Some(Phase::Aim(
            Spot { pose, look: Some(button.swatch().clone()), button: Some(name.into()) },
            None,
        )));
    } else if let Some((index, pose)) = level.find_button(&look, |_, taught| taught == name) {
        return Ok(Some(for_button(level, index, pose)));
    } else if level.now < since + SEEK_FOR {
        level.sleep(2 * BETWEEN_LOOKS)?;
        return Ok(None);
    }
    let why = placed.and_then(Result::err).map_or("it does not look as it did".into(), |error| error.to_string());
    let reason = format!("the {name} button is needed, but {why}. Press it, or teach it again");
    Ok(Some(Phase::Wait(Ending::new(Outcome::Unsolvable, reason))))
}

pub(super) fn aim(
    level: &mut LevelRun,
    spot: &Spot,
    heading: &mut Option<Point<Glass>>,
) -> Result<Option<Phase>, ScreenError> {
    let at = spot.pose.origin;
    if heading.is_none() {
        let square = Rect { min: at, max: at }.grown(Swatch::HALF_SIDE * 1.5 + DRIFT);
        level.ask(Request::Uncover { points: square.corners().into_iter().chain([at]).collect(), near: at })?;
        *heading = Some(at);
    }
    if !level.arrive()? {
        return Ok(None);
    }
    let first = level.look(true)?;
    level.sleep(BETWEEN_LOOKS)?;
    let look = level.look(true)?;
    level.show(&look);
    let is_there = spot.look.as_ref().is_none_or(|known| {
        let colour = |at| look.colour(at);
        let blank_alike = Swatch::take(colour, spot.pose).is_some_and(|now| now.is_blank_like(known));
        blank_alike || known.find(colour, &[spot.pose], DRIFT).is_some()
    });
    if !is_there {
        return Ok(Some(refuse(level, spot.button.as_deref(), CHANGED)));
    }
    let surroundings = Surroundings::of(at, [&first, &look]);
    // The spot is in plain view, so an alarm that has outlasted any hand is false.
    if !level.alarm.is_believed() {
        level.accept_scene(false)?;
    }
    Ok(Some(Phase::Reach(spot.clone(), surroundings)))
}

pub(super) fn reach(
    level: &mut LevelRun,
    spot: &Spot,
    surroundings: &Surroundings,
) -> Result<Option<Phase>, ScreenError> {
    level.ask(Request::Move(spot.pose.origin))?;
    if !level.arrive()? {
        return Ok(None);
    }
    let look = level.look(true)?;
    Ok(Some(Phase::Touch(Box::new(Target::Spot(spot.clone(), surroundings.clone())), look)))
}

pub(super) fn after_touch(level: &mut LevelRun, button: Option<&str>) -> Result<Phase, ScreenError> {
    match button {
        Some(name) => {
            level.game.pressed(name);
            // The game's own buttons end a wait, and it is for the game to bound how often it asks for them.
            level.waiting.take_if(|_| level.game.own_buttons().contains(&name));
        }
        None => {
            level.game.interrupted();
            level.waiting.iter_mut().for_each(|waiting| waiting.renew_patience(level.now));
        }
    }
    level.ask(Request::Clear)?;
    level.sleep(BUTTON_ANSWER)?;
    Ok(if level.start.paused && button.is_none() { Phase::Paused { by_owner: true } } else { afresh(level) })
}

/// Gives a spot up. The owner is told if it was theirs; a button is looked for again.
pub(super) fn refuse(level: &mut LevelRun, button: Option<&str>, reason: &str) -> Phase {
    let Some(name) = button else {
        level.say(Event::Dropped { reason: reason.into() });
        return if level.start.paused { Phase::Paused { by_owner: true } } else { afresh(level) };
    };
    tracing::debug!(name, reason, "not pressed");
    // It counts as waiting, so that a button which never passes the gate cannot be tried for ever.
    let reason = format!("the {name} button could not be pressed: {reason}");
    level.keep_waiting(Cause::Absent { may_be_closed: true }, &reason, &[]).map_or_else(|| afresh(level), Phase::Done)
}
