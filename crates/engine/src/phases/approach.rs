//! Travelling to the game's next touch, and judging looks on the way.

use std::time::Duration;

use geometry::{Glass, Point};

use crate::game::{Judgement, Step, Touch};
use crate::level::LevelRun;
use crate::look::{Look, Obstruction};
use crate::phase::{Heading, Phase, Target, Trouble, Watch};
use crate::touchscreen::ScreenError;
use crate::waiting::Cause;
use crate::world::Request;

/// How long before a touch the last look is taken: soon enough to cost nothing, late enough to be fresh.
const LAST_LOOK_LEAD: Duration = Duration::from_millis(120);
/// The least time between looks. Less shows nothing new, and only fills the record.
const LOOK_PERIOD: Duration = Duration::from_millis(100);
/// The most by which a look is put off to allow for the camera's lag. More is a stall, which may not recur.
const MOST_LAG: Duration = Duration::from_millis(300);
/// The time between looks while something is in the way.
const WAITING_PERIOD: Duration = Duration::from_millis(300);
/// How long an advert is sat out on the spot, at least and at most: about as long as going aside would take.
const SIT_OUT: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(7));
/// Millimetres of travel that going aside and back takes, roughly.
const WAY_ASIDE: f64 = 100.0;
/// How long the stylus stands ready before its own place is suspected of spoiling the picture.
const SUSPECT_STYLUS: Duration = Duration::from_millis(1500);
/// The most time spent at one touch, whatever the looks keep changing between.
const LONGEST_HESITATION: Duration = Duration::from_secs(30);

pub(super) const HAND: &str = "something lies across the tablet's edge";

/// The phase that carries out a step. A watch that is under way goes on.
pub(super) fn follow(step: Step, watch: Watch) -> Phase {
    match step {
        Step::Touch(touch) => Phase::Approach(touch, watch),
        Step::Watch => Phase::Verify(watch),
        Step::Read => Phase::read(),
        Step::Press(button) => Phase::Seek { button, since: None },
        Step::Wait(ending) => Phase::Wait(ending),
        Step::End(ending) => Phase::Done(ending),
    }
}

pub(super) fn step(
    level: &mut LevelRun,
    touch: Option<&Touch>,
    watch: &mut Watch,
) -> Result<Option<Phase>, ScreenError> {
    if level.owners_touch.is_some() && level.waiting.is_some() {
        return Ok(Some(Phase::read()));
    }
    level.drop_owners_touch("the robot is playing: pause it first");
    if let Some(touch) = touch.filter(|_| watch.heading == Heading::Nowhere && !level.alarm.is_believed()) {
        level.ask(Request::Move(touch.at))?;
        watch.heading = Heading::Touch;
        return Ok(None);
    }
    if !is_time_to_look(level, touch, watch)? {
        return Ok(None);
    }
    let arriving = level.stylus.arrives_in <= LAST_LOOK_LEAD;
    let look = level.look(arriving && level.game.wants_look_at().is_none())?;
    watch.last_look = Some(level.now);
    let is_due = arriving && touch.is_none_or(|touch| level.now + LAST_LOOK_LEAD >= touch.not_before);
    watch.hesitating_since = watch.hesitating_since.or(Some(level.now)).filter(|_| is_due);
    let hesitated = watch.hesitating_since.map_or(Duration::ZERO, |since| level.now.saturating_sub(since));

    if look.obstruction() == Some(Obstruction::Moved) {
        return Ok(Some(Phase::Recover(Trouble::Unexpected("the tablet has been moved".into()))));
    } else if level.alarm.is_believed() {
        level.show(&look);
        return sit_out_hand(level, watch);
    }
    let judgement = level.consult(|game, report| game.judge(&look, report));
    level.show(&look);
    match judgement {
        Judgement::Ended(ending) => return Ok(Some(Phase::Done(ending))),
        Judgement::Unexpected(reason) => {
            suspect_stylus(level, &look, watch)?;
            return Ok(Some(Phase::Recover(Trouble::Unexpected(reason))));
        }
        Judgement::Gone => return sit_out_absence(level, &look, watch),
        _ if hesitated > LONGEST_HESITATION => {
            return Ok(Some(Phase::Recover(Trouble::Unexpected("the screen never came to rest".into()))));
        }
        Judgement::AsExpected if level.alarm.is_suspect() => {
            tracing::debug!("the board is in plain view, so the alarm is false");
            level.accept_scene(true)?;
            return Ok(None);
        }
        Judgement::AsExpected => level.stop_waiting(),
        Judgement::Hidden(ref points) => uncover(level, points, watch, touch.is_none() || arriving)?,
        Judgement::Changing => {}
    }
    let (step, allowed) = (level.next_step(), judgement == Judgement::AsExpected);
    let mut watch = watch.clone();
    let is_same_place = matches!((&step, touch), (Step::Touch(new), Some(old)) if new.at == old.at);
    if (watch.heading == Heading::Aside && allowed) || (watch.heading == Heading::Touch && !is_same_place) {
        watch = Watch { last_look: watch.last_look, hesitating_since: watch.hesitating_since, ..Watch::default() };
    }
    Ok(Some(match step {
        Step::Touch(touch) if allowed && arriving && watch.heading == Heading::Touch && look.is_steady() => {
            Phase::Touch(Box::new(Target::Board(touch, watch)), look)
        }
        step => follow(step, watch),
    }))
}

/// Sleeps towards the next look, and says whether it is due already.
fn is_time_to_look(level: &mut LevelRun, touch: Option<&Touch>, watch: &Watch) -> Result<bool, ScreenError> {
    let period = if level.waiting.is_some() { WAITING_PERIOD } else { LOOK_PERIOD };
    let soonest = watch.last_look.map_or(Duration::ZERO, |last| last + period);
    let travelling = level.stylus.arrives_in > LAST_LOOK_LEAD;
    let (until, or_arrival) = match level.game.wants_look_at() {
        Some(moment) => {
            let is_bound_for_touch = travelling && touch.is_some() && watch.heading == Heading::Touch;
            let until = moment.saturating_add(level.look_lag.min(MOST_LAG)).max(soonest);
            (Some(until), is_bound_for_touch.then_some(LAST_LOOK_LEAD))
        }
        None if travelling => (None, Some(LAST_LOOK_LEAD)),
        None => (Some(touch.map_or(soonest, |it| it.not_before.saturating_sub(LAST_LOOK_LEAD).max(soonest))), None),
    };
    let is_due = until.is_some_and(|until| level.now >= until);
    if !is_due {
        level.ask(Request::Sleep { until, or_arrival })?;
    }
    Ok(is_due)
}

/// Goes aside if the points are still hidden when there is no more travel to wait for.
fn uncover(
    level: &mut LevelRun,
    points: &[Point<Glass>],
    watch: &mut Watch,
    may_turn: bool,
) -> Result<(), ScreenError> {
    let on_its_way = watch.heading == Heading::Aside && !level.stylus.arrives_in.is_zero();
    let is_new = points.iter().any(|point| !watch.uncovering.contains(point));
    if may_turn && !on_its_way && is_new {
        // What was hidden before is kept in view too, or the gantry would go to and fro.
        watch.uncovering.extend(points);
        tracing::debug!(points = watch.uncovering.len(), "going aside");
        level.ask(Request::Uncover { points: watch.uncovering.clone(), near: level.stylus.at })?;
        watch.heading = Heading::Aside;
    }
    Ok(())
}

fn sit_out_hand(level: &mut LevelRun, watch: &mut Watch) -> Result<Option<Phase>, ScreenError> {
    if !level.stylus.arrives_in.is_zero() {
        level.ask(Request::Halt)?;
        (watch.heading, watch.uncovering) = (Heading::Nowhere, Vec::new());
    }
    // What lies across the edge may be the robot's own gantry, on a belt that has slipped.
    if level.waited() > SUSPECT_STYLUS && !std::mem::replace(&mut watch.has_checked_aim, true) {
        (0..2).try_for_each(|_| level.look(true).and_then(|_| level.ask(Request::ConfirmAim)).map(drop))?;
        watch.heading = Heading::Nowhere;
    }
    watch.hesitating_since = None;
    Ok(level.keep_waiting(Cause::Hand, HAND, &[]).map(Phase::Done))
}

fn sit_out_absence(level: &mut LevelRun, look: &Look, watch: &mut Watch) -> Result<Option<Phase>, ScreenError> {
    let aside = level.start.mechanics.travel.time(level.stylus.at, level.stylus.at + Point::new(WAY_ASIDE, 0.0));
    watch.hesitating_since = None;
    let cause = Cause::Absent { may_be_closed: level.can_close_adverts() };
    let ending = level.keep_waiting(cause, level.game.absence(), &[]).map(Phase::Done);
    if ending.is_some() || level.waited() <= aside.clamp(SIT_OUT.0, SIT_OUT.1) {
        return Ok(ending);
    }
    suspect_stylus(level, look, watch)?;
    Ok(Some(Phase::Recover(Trouble::Covered)))
}

/// A gantry that has slipped covers what should show, which to the game is a surprise.
fn suspect_stylus(level: &mut LevelRun, look: &Look, watch: &Watch) -> Result<(), ScreenError> {
    if look.is_steady() && !watch.has_checked_aim && !level.ask(Request::ConfirmAim)?.confirmed {
        level.look(true)?;
        level.ask(Request::ConfirmAim)?;
    }
    Ok(())
}
