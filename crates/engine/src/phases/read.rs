//! Off the screen, until the game knows the position. Whatever covers the game is waited out or closed here.

use std::time::Duration;

use super::approach::{HAND, follow};
use super::{recover, spot};
use crate::button::NEXT;
use crate::event::Event;
use crate::game::{Reading, Step};
use crate::level::LevelRun;
use crate::look::{Look, Obstruction};
use crate::phase::{Phase, Survey, Watch};
use crate::touchscreen::ScreenError;
use crate::waiting::Cause;
use crate::world::Request;

/// Tries at a button that stays where it is, before it is left alone for a while; and that while.
const MOST_PRESSES: (u32, Duration) = (4, Duration::from_secs(60));
/// How long the game may be unsure before the gantry is homed, in case its reflection or its true place is the cause.
const LOOK_FROM_HOME: Duration = Duration::from_secs(5);
/// How long the game may keep asking for another look before that counts as waiting.
const LONGEST_AGAIN: Duration = Duration::from_secs(10);

pub(super) fn step(level: &mut LevelRun, survey: &mut Survey) -> Result<Option<Phase>, ScreenError> {
    if !survey.is_clear && !level.alarm.is_believed() {
        level.ask(Request::Clear)?;
        survey.is_clear = true;
    }
    if !level.arrive()? {
        return Ok(None);
    }
    let mut look = level.look(true)?;
    if level.alarm.is_believed() {
        level.show(&look);
        level.drop_owners_touch(HAND);
        let ending = level.keep_waiting(Cause::Hand, HAND, &[]);
        level.sleep(survey.pace.period(level.now))?;
        return Ok(ending.map(Phase::Done));
    }
    let has_moved = look.obstruction() == Some(Obstruction::Moved) && !survey.followed_tablet;
    if has_moved || !survey.is_clear {
        (survey.is_clear, survey.followed_tablet) = (false, survey.followed_tablet || has_moved);
        return Ok(None);
    }

    let is_due = survey.pace.is_due(&mut look) | std::mem::take(&mut level.has_news) | level.owners_touch.is_some();
    let button =
        survey.obstacle.as_ref().filter(|_| is_due || !look.is_still()).and_then(|_| closing_button(level, &look));
    // A touch is made only on a picture that has itself been read: the game may have come back.
    if is_due || button.is_some() {
        survey.pace.note_read(&look);
        let reading = level.consult(|game, report| game.read(&look, report));
        tracing::debug!(still = look.is_still(), ?reading, "read");
        level.show(&look);
        match reading {
            Reading::Position => return found(level, look).map(Some),
            Reading::Ended(ending) => return Ok(Some(Phase::Done(ending))),
            // Patience does not run out on a game that may just have come back.
            Reading::Again if survey.pace.hurry(level.now) && survey.obstacle.is_some() => {
                level.sleep(survey.pace.period(level.now))?;
                return Ok(None);
            }
            Reading::Again => {}
            obstacle => {
                if let Some(phase) = spot::for_owner(level, &look) {
                    return Ok(Some(phase));
                } else if let Some((index, pose)) = button.or_else(|| closing_button(level, &look)) {
                    return Ok(Some(press(level, index, pose)));
                }
                survey.obstacle = Some(obstacle);
            }
        }
    } else {
        level.show(&look);
    }
    wait(level, survey)
}

fn found(level: &mut LevelRun, look: Look) -> Result<Phase, ScreenError> {
    level.drop_owners_touch("the game is back on the screen");
    level.accept_scene(true)?;
    level.first_look.get_or_insert(look);
    let step = level.next_step();
    // A position that only leads back to the owner or to a button has not ended the wait.
    if matches!(step, Step::Touch(_) | Step::Watch) {
        level.stop_waiting();
        level.presses.clear();
    }
    Ok(follow(step, Watch::default()))
}

/// A button that may bring the game back.
fn closing_button(level: &mut LevelRun, look: &Look) -> Option<(usize, watch::Pose)> {
    let now = level.now;
    level.presses.retain(|_, (_, last)| now < *last + MOST_PRESSES.1);
    let wanted = |index: usize, name: &str| {
        let is_spent = level.presses.get(&index).is_some_and(|tries| tries.0 >= MOST_PRESSES.0);
        !is_spent && !level.game.own_buttons().contains(&name)
    };
    let found = level.find_button(look, wanted)?;
    // A button that stood beside the board all along says nothing of the level's end, and would throw the level away.
    let always_there =
        level.first_look.as_ref().and_then(|first| level.find_button(first, |index, _| index == found.0));
    match always_there {
        Some(_) => level.find_button(look, |index, name| index != found.0 && name != NEXT && wanted(index, name)),
        None => Some(found),
    }
}

fn press(level: &mut LevelRun, index: usize, pose: watch::Pose) -> Phase {
    if level.start.buttons[index].name == NEXT && level.first_look.take().is_some() {
        if let Some(ending) = level.consult(|game, report| game.next_button_appeared(report)) {
            return Phase::Done(ending);
        }
        level.say(Event::Recovering { reason: "someone else has finished this level, so the next is played".into() });
        level.game.begin_level();
    }
    spot::for_button(level, index, pose)
}

fn wait(level: &mut LevelRun, survey: &mut Survey) -> Result<Option<Phase>, ScreenError> {
    let absent = Cause::Absent { may_be_closed: level.can_close_adverts() };
    let is_unsure = !matches!(survey.obstacle, Some(Reading::Absent | Reading::Finished)) || level.alarm.is_suspect();
    survey.fruitless_since = survey.fruitless_since.or(Some(level.now)).filter(|_| is_unsure);
    let unsure_for = survey.fruitless_since.map_or(Duration::ZERO, |since| level.now.saturating_sub(since));
    let ending = match &survey.obstacle {
        Some(_) if level.alarm.is_suspect() => level.keep_waiting(Cause::Hand, HAND, &[]),
        Some(Reading::Unsure { reason, doubtful }) => level.keep_waiting(Cause::Unsure, reason, doubtful),
        Some(Reading::Finished) => level.keep_waiting(absent, "this level is finished already: start the next", &[]),
        Some(_) => level.keep_waiting(absent, level.game.absence(), &[]),
        None if unsure_for > LONGEST_AGAIN => level.keep_waiting(Cause::Unsure, "the game cannot be made out", &[]),
        None => None,
    };
    // The first level is read from home already.
    let is_away = level.start.mechanics.travel.has_gantry() && (level.first_look.is_some() || level.start.level > 1);
    if ending.is_none() && is_away && unsure_for > LOOK_FROM_HOME && !std::mem::replace(&mut survey.has_homed, true) {
        recover::prepare(level)?;
        survey.pace.hurry(level.now);
    } else if survey.obstacle.is_some() {
        level.ask(Request::Rest)?;
    }
    level.sleep(survey.pace.period(level.now))?;
    Ok(ending.map(Phase::Done))
}
