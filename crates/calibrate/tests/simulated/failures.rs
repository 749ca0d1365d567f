//! Calibrations that cannot finish: each names its cause, and leaves the rig safe.

use std::time::Duration;

use calibrate::{CalibrateError, Stage};
use geometry::{Page, Point};
use rig::{CameraError, MachineError, Pattern, Tablet, TabletError, Touch};
use sim::{Fault, Flaw, Setup, Sim};

use crate::{quick, truth};

fn assert_safe(sim: &Sim) {
    sim.rig().clock.sleep(Duration::from_secs(1));
    let truth = sim.judge();
    assert!(!truth.stylus_down && !truth.stylus_powered && !truth.coils_on && truth.offences().is_empty());
    assert!(!sim.rig().machine.is_homed());
}

/// Runs until `stage` begins, and then lets `mischief` loose once.
fn failure_after(stage: Stage, mischief: impl FnOnce(&Sim)) -> CalibrateError {
    let (sim, mut mischief) = (Sim::new(quick()), Some(mischief));
    let result = calibrate::run(&sim.rig(), &*sim.tablet(), &mut |progress| {
        if let Some(mischief) = mischief.take_if(|_| progress.stage == stage) {
            mischief(&sim);
        }
    });
    assert_safe(&sim);
    result.unwrap_err()
}

#[test]
fn a_stop_at_any_step_leaves_the_stylus_up_and_the_motors_off() {
    for step in 0.. {
        let (sim, mut reports, mut touches) = (Sim::new(quick()), 0, 0);
        let result = calibrate::run(&sim.rig(), &*sim.tablet(), &mut |_| {
            if reports == step {
                sim.rig().machine.stop();
                touches = sim.judge().touches.len();
            }
            reports += 1;
        });
        if reports <= step {
            return assert!(result.is_ok() && step > 30);
        }
        assert_eq!(result.unwrap_err(), MachineError::Stopped.into());
        assert_eq!(sim.judge().touches.len(), touches);
        assert_safe(&sim);
    }
}

#[test]
fn a_faulty_stylus_or_camera_is_named() {
    let failure = |flaw| {
        let sim = Sim::new(Setup { flaws: vec![flaw], ..quick() });
        let error = truth::calibrate(&sim).unwrap_err();
        assert!(sim.judge().offences().is_empty());
        error
    };
    assert_eq!(failure(Flaw::StylusUnfelt), CalibrateError::NotFelt);
    assert_eq!(failure(Flaw::StylusSticks), CalibrateError::NotLifted);
    assert!(matches!(failure(Flaw::NoCamera), CalibrateError::Camera(CameraError::Missing(_))));
}

#[test]
fn a_tablet_or_camera_that_moves_meanwhile_fails_the_test() {
    assert_eq!(failure_after(Stage::Tapping, |sim| sim.spring(Fault::Nudge)), CalibrateError::Disturbed);
    match failure_after(Stage::TouchTime, |sim| sim.knock_camera([3.0, 0.0], 0.0)) {
        CalibrateError::Inaccurate(accuracy) => {
            assert!(accuracy.worst_mm() > 2.0 && accuracy.picture().contains("Failed"))
        }
        other => panic!("{other}"),
    }
}

/// The page, open on a phone in somebody's hand.
struct Elsewhere;

impl Tablet for Elsewhere {
    fn size(&self) -> Result<Point<Page>, TabletError> {
        Ok(Point::new(390.0, 660.0))
    }

    fn show(&self, _: &Pattern) -> Result<(), TabletError> {
        Ok(())
    }

    fn touches(&self) -> Result<Vec<Touch>, TabletError> {
        Ok(Vec::new())
    }
}

#[test]
fn a_page_that_the_camera_cannot_see_is_never_tapped() {
    let sim = Sim::new(quick());
    assert_eq!(calibrate::run(&sim.rig(), &Elsewhere, &mut |_| {}), Err(CalibrateError::PageNotSeen));
    assert!(sim.judge().touches.is_empty());
    assert_safe(&sim);
}
