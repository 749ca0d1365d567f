//! One level of the soak: a seed picks the game's ways, the tablet's turn and the faults.

use engine::{Control, Event, Outcome};
use sim::apps::tubes::{Level, RESTART_AT, Ways};
use sim::{Fault, Hidden, Sim};

use super::trial::{Calibrated, Trial, options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Result {
    Won,
    /// A fault or a hidden cell left a dead end, no restart button was known, and the robot said so.
    TrueDeadEnd,
    /// The game was won, but the robot did not see that, and claimed nothing.
    WonUnseen,
    Lost,
    FalseWin,
}

pub fn ways(seed: u64) -> Ways {
    let hidden = [Hidden::StopRuns, Hidden::PourAlong].get(fastrand::Rng::with_seed(seed ^ 99).usize(..14)).copied();
    Ways::seeded(seed).with(|ways| ways.hidden = hidden.unwrap_or(Hidden::No))
}

pub fn level(
    rig: &Calibrated,
    seed: u64,
    most_colours: usize,
    mut on_event: impl FnMut(&Sim, &Event),
) -> (Result, Trial) {
    let mut random = fastrand::Rng::with_seed(seed);
    // Most boards are small and quick, since nearly all that can go wrong does so on those as well.
    let colours = if random.u8(..10) == 0 { random.usize(4..=most_colours) } else { 4 };
    let sim = rig.start(vec![Level::dealt(seed, colours)], ways(seed), random.bool());
    let faults = random.choose_multiple(Fault::ALL, random.clone().usize(0..=3));
    sim.schedule_faults(seed, &faults, 5 * colours);
    let options = options(|options| options.restart_at = (random.u8(..4) > 0).then_some(RESTART_AT));
    let trial = rig.play(&sim, &options, &Control::default(), |event| on_event(&sim, event));
    let dead_end = options.restart_at.is_none() && trial.truth.is_winnable() == Some(false);
    let result = match trial.totals.last.outcome {
        Outcome::Won if trial.truth.won => Result::Won,
        Outcome::Won => Result::FalseWin,
        Outcome::Unsolvable if dead_end => Result::TrueDeadEnd,
        _ if trial.truth.won => Result::WonUnseen,
        _ => Result::Lost,
    };
    (result, trial)
}
