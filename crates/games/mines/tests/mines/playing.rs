//! Whole games through the engine.

use std::time::Duration;

use appscreen::AppScreen;
use engine::{Options, Outcome};
use sim::apps::mines::{MinesDeal, MinesGame};
use sim::{Advert, Fault, Setup};

use crate::trial::{CalibratedRig, Result, Trial, result};

fn beginner() -> MinesDeal {
    MinesDeal::new(9, 9, 10)
}

fn play(screen: &AppScreen, mines: usize) -> (Trial, Result) {
    let trial = Trial::on(&mut screen.clone(), Some(mines), &Options::default());
    let result = result(screen.tablet().app::<MinesGame>().unwrap(), mines, trial.totals.last.outcome);
    assert_eq!(screen.tablet().stray_taps().len(), 0);
    (trial, result)
}

#[test]
fn games_of_every_skin_end_as_the_app_says_and_only_needed_guesses_lose() {
    let results: Vec<Result> = (0..12)
        .map(|seed| {
            let screen = AppScreen::new(MinesGame::new(MinesDeal::new(8, 7, 11).varied(seed), seed));
            screen.lose_taps(seed, 0.1);
            let (_, result) = play(&screen, 11);
            assert_eq!(screen.tablet().app::<MinesGame>().unwrap().flags_planted(), 0);
            result
        })
        .collect();
    assert!(results.contains(&Result::Won) && results.contains(&Result::LostByNeededGuess), "{results:?}");
    assert!(results.iter().all(|&result| result <= Result::LostByNeededGuess), "{results:?}");
}

#[test]
fn no_cell_that_an_opening_has_uncovered_is_tapped() {
    let screen = AppScreen::new(MinesGame::new(MinesDeal::new(16, 16, 24), 1));
    let (trial, result) = play(&screen, 24);
    assert_eq!((result, trial.count("tap")), (Result::Won, trial.totals.last.moves));
}

#[test]
fn a_flag_that_a_tap_planted_is_taken_off() {
    let screen = AppScreen::new(MinesGame::new(beginner(), 1));
    let later = screen.clone();
    screen.at(Duration::from_secs(2), move || later.tablet().app::<MinesGame>().unwrap().stick_next_tap());
    let (trial, result) = play(&screen, 10);
    assert_eq!((result, trial.count("unflag")), (Result::Won, 1));
}

#[test]
fn a_long_advert_after_a_safe_tap_is_no_ending() {
    let screen = AppScreen::new(MinesGame::new(MinesDeal::new(12, 12, 18), 1));
    let later = screen.clone();
    screen.at(Duration::from_secs(1), move || {
        let now = later.now();
        later.tablet().show_advert(Advert::passing(Duration::from_secs(70)), now);
    });
    let (trial, result) = play(&screen, 18);
    assert_eq!(result, Result::Won);
    assert!(trial.totals.last.seconds > 70.0);
}

#[test]
fn a_wrong_usual_total_makes_nothing_safe() {
    for seed in 0..2 {
        let mut deal = MinesDeal::new(9, 9, 14);
        deal.skin = sim::apps::mines::MinesSkin::Tiles;
        let screen = AppScreen::new(MinesGame::new(deal, seed));
        let last = Trial::on(&mut screen.clone(), None, &Options::default()).totals.last;
        assert_eq!(last.outcome == Outcome::Won, screen.verdict().won);
        assert!(last.outcome == Outcome::Won || last.details["guesses"] != 0);
    }
}

#[test]
fn game_follows_game_by_the_restart_button() {
    let screen = AppScreen::new(MinesGame::new(beginner(), 2));
    let mut options = Options::default();
    (options.levels, options.restart_at) = (Some(3), screen.verdict().restart_at);
    let totals = Trial::on(&mut screen.clone(), None, &options).totals;
    assert_eq!((totals.levels, totals.won as usize, screen.verdict().restarts), (3, screen.verdict().levels_won, 2));
}

#[test]
fn a_rig_wins_through_faults_with_the_tablet_on_its_side_and_refuses_cells_too_fine() {
    let rig = CalibratedRig::new(Setup::seeded(1));
    let faults = [Fault::MissedTap, Fault::Slip, Fault::Nudge, Fault::Smudge];
    let (trial, result, bad_touches) = rig.play(beginner().varied(5), 5, &faults, &Options::default());
    assert_eq!(
        (result, bad_touches),
        (Result::Won, 0),
        "{:#?}",
        trial.events.iter().map(ToString::to_string).collect::<Vec<_>>()
    );

    let (trial, ..) = rig.play(MinesDeal::new(44, 30, 100), 0, &[], &Options::default());
    assert_eq!((trial.totals.last.outcome, trial.count("tap")), (Outcome::GaveUp, 0));
}
