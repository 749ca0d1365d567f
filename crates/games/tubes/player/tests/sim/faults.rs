//! Things that go wrong in mid-level.

use std::time::Duration;

use engine::Outcome;
use sim::apps::tubes::{RefusedPour, SelectionLook, WinScreen};
use sim::{Advert, Fault, Hidden, Level};

use crate::trial::{Calibrated, Trial, options};
use crate::{RIG, night, one_pour, play_with, small, soak, ways};

fn survives(fault: Fault, after_taps: usize) -> Trial {
    // In this kind of game a blindly repeated tap makes a different pour.
    let ways = ways(|ways| ways.refused_pour = RefusedPour::SelectsTarget);
    let trial = play_with(small(), ways, &options(|_| {}), after_taps, |sim, _| sim.spring(fault));
    trial.assert_ended(Outcome::Won);
    assert_eq!(trial.totals.last.moves + usize::from(fault == Fault::Meddle), trial.truth.pours, "{}", trial.story());
    trial
}

#[test]
fn a_dropped_or_doubled_tap_costs_one_recovery() {
    for (fault, after_taps) in [(Fault::MissedTap, 2), (Fault::MissedTap, 3), (Fault::DoubledTap, 2)] {
        survives(fault, after_taps).assert_count("recovering", 1..=1);
    }
}

#[test]
fn a_dropped_tap_is_put_right_in_a_game_that_shows_no_selection() {
    for (refused_pour, after_taps) in
        [(RefusedPour::Clears, 2), (RefusedPour::KeepsSource, 4), (RefusedPour::Clears, 3)]
    {
        let ways =
            ways(|it| (it.selection, it.selects_empty, it.refused_pour) = (SelectionLook::Unseen, true, refused_pour));
        let trial = play_with(small(), ways, &options(|_| {}), after_taps, |sim, _| sim.spring(Fault::MissedTap));
        trial.assert_ended(Outcome::Won);
        trial.assert_count("recovering", 1..=3);
    }
}

#[test]
fn a_slipped_belt_is_homed_before_the_next_touch() {
    survives(Fault::Slip, 3).assert_count("homing", 2..=2);
}

#[test]
fn a_nudged_tablet_is_found_again_with_a_tube_still_lifted() {
    survives(Fault::Nudge, 3).assert_count("board", 2..);
}

#[test]
fn a_hand_and_a_lost_camera_are_waited_out() {
    for fault in [Fault::Hand, Fault::CameraDrop] {
        survives(fault, 3).assert_count("waiting", 1..=1);
    }
}

#[test]
fn a_bystanders_pour_is_planned_round() {
    survives(Fault::Meddle, 2).assert_count("plan", 2..);
}

#[test]
fn a_camera_that_stays_dead_is_a_hardware_fault() {
    let options = options(|options| options.patience = Some(Duration::from_secs(20)));
    let dies = |sim: &sim::Sim, _: &_| sim.spring_for(Fault::CameraDrop, Duration::from_secs(999));
    play_with(small(), ways(|_| {}), &options, 3, dies).assert_ended(Outcome::HardwareFault);
}

#[test]
fn a_last_pour_whose_first_tap_was_lost_is_no_win() {
    let sim = RIG.start(vec![one_pour()], ways(|ways| ways.pour_time = Duration::from_secs(3)), false);
    sim.spring(Fault::MissedTap);
    let trial = RIG.play(&sim, &options(|_| {}), &Default::default(), |_| {});
    trial.assert_ended(Outcome::Won);
    trial.assert_count("recovering", 1..);
}

#[test]
fn an_advert_over_a_missed_last_tap_is_waited_out_or_left_untold() {
    for (patience, outcome) in [(180, Outcome::Won), (40, Outcome::GaveUp)] {
        let (sim, mut taps) = (RIG.start(vec![one_pour()], ways(|ways| ways.win_screen = WinScreen::Cover), false), 0);
        let options = options(|options| options.patience = Some(Duration::from_secs(patience)));
        let trial = RIG.play(&sim, &options, &Default::default(), |event| {
            taps += usize::from(crate::kind(event) == "tap");
            match (taps, &crate::kind(event)[..]) {
                (1, "tap") => sim.spring(Fault::MissedTap),
                (2, "tap") => sim.show_advert(Advert::passing(Duration::from_secs(60))),
                _ => {}
            }
        });
        trial.assert_ended(outcome);
    }
}

#[test]
fn a_hidden_level_survives_new_light_and_a_bystander() {
    let options = options(|options| options.restart_at = Some(sim::apps::tubes::RESTART_AT));
    let trial = play_with(Level::dealt(2, 12), ways(|ways| ways.hidden = Hidden::StopRuns), &options, 14, |sim, _| {
        sim.spring(Fault::Light);
        sim.schedule_faults(1, &[Fault::Meddle], 6);
    });
    trial.assert_ended(Outcome::Won);
}

#[test]
fn colours_that_drift_as_a_pi_cameras_do_cost_nothing() {
    let trial = play_with(Level::dealt(1, 6), ways(|_| {}), &options(|_| {}), 1, |sim, _| sim.drift_colours(0.04));
    trial.assert_ended(Outcome::Won);
    trial.assert_count("recovering", ..=0);
}

#[test]
fn a_slice_of_the_soak_is_won() {
    for seed in 0..4 {
        let (result, trial) = soak::level(&RIG, seed, 5, |_, _| {});
        assert!(result <= soak::Result::TrueDeadEnd, "seed {seed}:\n{}", trial.story());
        assert_eq!(trial.truth.offences(), []);
    }
}

#[test]
fn a_smudge_new_light_or_a_nudge_at_what_may_be_the_last_pour_is_no_win() {
    for (seed, rig) in [(34, 2), (69, 5), (337, 1), (5545, 1)] {
        let (result, trial) = soak::level(&Calibrated::numbered(rig), seed, 12, |_, _| {});
        assert!(result <= soak::Result::TrueDeadEnd, "seed {seed}:\n{}", trial.story());
    }
}

#[test]
fn a_nudged_tablet_whose_pale_air_reads_as_a_colour_upside_down_is_not_taken_to_be_turned_round() {
    let (result, trial) = soak::level(&Calibrated::numbered(2), 74, 12, |_, _| {});
    assert_eq!(result, soak::Result::Won, "{}", trial.story());
}

#[test]
fn refused_pours_and_tubes_that_only_seem_lifted_do_not_lose_a_level() {
    for (rig, seeds) in [(0, [936, 960]), (1, [481, 921])] {
        let rig = Calibrated::numbered(rig);
        for seed in seeds {
            let (result, trial) = soak::level(&rig, seed, 12, |_, _| {});
            assert_eq!(result, soak::Result::Won, "seed {seed}:\n{}", trial.story());
        }
    }
}

#[test]
fn a_bystanders_pour_into_a_place_never_seen_empty_is_read_beside_a_lifted_tube() {
    let (result, trial) = soak::level(&Calibrated::numbered(4), 3284, 12, |_, _| {});
    assert_eq!(result, soak::Result::Won, "{}", trial.story());
}

#[test]
fn a_short_night_needs_no_owner() {
    let night = night::play(&RIG, 1, 6, |_, _| {});
    assert_eq!((night.totals.won, night.truly_won), (6, 6), "{night:?}");
    assert_eq!([night.false_wins, night.owner_calls, night.stray_touches], [0; 3], "{night:?}");
    assert!(night.adverts > 0 && night.faults > 0 && night.hours > 0.0, "{night:?}");
}
