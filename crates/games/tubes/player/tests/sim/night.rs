//! Level after level with nobody there: adverts that need a taught button, and faults at random.

use std::time::Duration;

use engine::{Control, Event, NEXT, Outcome, RESTART, TaughtButton, Totals};
use sim::apps::tubes::{Level, RESTART_AT, TubeGame, Ways, WinScreen};
use sim::{Advert, CloseButton, Fault, Sim, Tube};

use super::trial::{Calibrated, Script, options};

/// The share of levels that an advert follows.
const ADVERTS: f64 = 0.3;

#[derive(Debug)]
pub struct Night {
    pub totals: Totals,
    pub truly_won: usize,
    pub false_wins: usize,
    pub owner_calls: usize,
    pub stray_touches: usize,
    pub faults: usize,
    pub adverts: usize,
    pub hours: f64,
}

/// What the owner teaches in the evening.
pub fn buttons(rig: &Calibrated, ways: &Ways) -> Vec<TaughtButton> {
    let one_pour = [vec![0; 4], vec![1; 3], vec![2; 4], vec![1], vec![]].map(|cells| Tube { capacity: 4, cells });
    let sim = rig.start(vec![Level::Given(one_pour.into())], ways.clone(), false);
    let mut buttons = vec![rig.teach(&sim, RESTART, RESTART_AT)];
    rig.play(&sim, &options(|_| {}), &Control::default(), |_| {});
    sim.rig().clock.sleep(Duration::from_secs(6));
    buttons.push(rig.teach(&sim, NEXT, sim.judge().verdict.next_at.unwrap()));
    for &button in CloseButton::ALL {
        sim.show_advert(Advert::until_closed(button, Duration::ZERO));
        buttons.push(rig.teach(&sim, "close", button.at()));
    }
    buttons
}

pub fn play(rig: &Calibrated, seed: u64, levels: u32, mut on_event: impl FnMut(&Sim, &Event)) -> Night {
    let mut random = fastrand::Rng::with_seed(seed);
    let win_screen = [WinScreen::Dim, WinScreen::Cover, WinScreen::Remove, WinScreen::Absent][seed as usize % 4];
    let ways = Ways::seeded(seed).with(|ways| ways.win_screen = win_screen);
    let taught = buttons(rig, &ways);
    let sim = rig.start(vec![Level::dealt(0, 4)], ways.clone(), random.bool());
    let deals = (0..=levels).map(|_| Level::dealt(random.u64(..), random.usize(3..=4))).collect();
    sim.start_app(TubeGame::new(deals, ways).unwrap());
    sim.adverts_between_levels(seed, ADVERTS);
    let options = options(|options| (options.levels, options.patience, options.buttons) = (Some(levels), None, taught));
    let (control, mut claimed, mut false_wins, mut owner_calls) = (Control::default(), 0, 0, 0);
    let mut script = Script(|event: &Event| {
        on_event(&sim, event);
        match event {
            Event::Level { .. } => {
                sim.schedule_faults(
                    random.u64(..),
                    &random.choose_multiple(Fault::ALL, random.clone().usize(..=1)),
                    14,
                );
            }
            Event::Finished(summary) if summary.outcome == Outcome::Won => {
                claimed += 1;
                false_wins += usize::from(sim.judge().levels_won < claimed);
            }
            // Nobody would come, and with no limit on patience the run would never end.
            Event::NeedsOwner { .. } => {
                owner_calls += 1;
                let (control, called) = (control.clone(), sim.judge());
                let watched = sim.clone();
                sim.at(called.now + Duration::from_secs(600), move || {
                    if watched.judge().touches.len() == called.touches.len() {
                        control.stop();
                    }
                });
            }
            _ => {}
        }
    });
    let mut screen = engine::RigScreen::new(&sim.rig(), &rig.calibration);
    let totals =
        engine::Run::new(&mut screen, &mut player::TubePlayer::new(None), &control, &mut script).play(&options);
    let truth = sim.judge();
    Night {
        totals,
        truly_won: truth.levels_won,
        false_wins,
        owner_calls,
        stray_touches: truth.stray_touches().len(),
        faults: truth.faults.len(),
        adverts: truth.adverts_shown,
        hours: truth.now.as_secs_f64() / 3600.0,
    }
}
