//! The simulated rig is stopped at every step of homing, calibrating and tapping.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use calibrate::CalibrateError;
use geometry::Point;
use rig::{Machine, MachineError, lock};
use sim::{Lifter, Motor, Setup, Sim};

const KINDS: [(Motor, Lifter); 2] = [(Motor::Coils, Lifter::Servo), (Motor::StepDir, Lifter::Solenoid)];

fn setup((motor, lifter): (Motor, Lifter)) -> Setup {
    Setup { motor, lifter, start_at: [0.03, 0.01], ..Setup::seeded(4) }
}

/// Runs `job` with a stop at `moment`, and holds the rig to its promises. Says whether the stop came before the end.
fn stop_at(sim: &Sim, moment: Duration, job: impl FnOnce() -> bool) -> bool {
    let rig = sim.rig();
    let sightings = Arc::new(Mutex::new(Vec::new()));
    sim.at(moment, {
        let machine = rig.machine.clone();
        move || machine.stop()
    });
    for after_ms in [100, 1000, 3000] {
        let (watched, sightings) = (sim.clone(), sightings.clone());
        sim.at(moment + Duration::from_millis(after_ms), move || lock(&sightings).push(watched.judge()));
    }
    let was_stopped = job();
    rig.clock.sleep((moment + Duration::from_secs(4)).saturating_sub(rig.clock.now()));
    let [halted, lifted, later] = &lock(&sightings)[..] else { panic!("three sightings were due") };
    assert!(!halted.coils_on && halted.tip == later.tip, "still travelling after a stop at {moment:?}");
    for truth in [lifted, later] {
        assert!(!truth.stylus_down && !truth.stylus_powered && !truth.coils_on, "not safe after a stop at {moment:?}");
    }
    assert!(!rig.machine.is_homed());
    was_stopped
}

fn home_and_tap(machine: &Machine) -> Result<(), MachineError> {
    machine.home()?;
    machine.move_to(Point::new(6.0, 4.0))?;
    machine.tap(Duration::from_millis(150))?;
    machine.press()?;
    machine.jog(Point::new(-2.0, 1.0))
}

#[test]
fn a_stop_at_any_moment_of_homing_or_tapping_leaves_the_rig_safe() {
    /// Shorter than any stroke, pause or leg of homing but the 4 ms of powering up.
    const EVERY: Duration = Duration::from_millis(11);
    for kind in KINDS {
        let stopped = |step: &u32| {
            let sim = Sim::new(setup(kind));
            let (rig, mut ended) = (sim.rig(), Ok(()));
            let was_stopped = stop_at(&sim, rig.clock.now() + EVERY * *step, || {
                ended = home_and_tap(&rig.machine);
                ended.is_err()
            });
            assert!(matches!(ended, Ok(()) | Err(MachineError::Stopped)), "{ended:?}");
            rig.machine.rearm();
            assert_eq!(home_and_tap(&rig.machine), Ok(()), "it works again after a stop");
            was_stopped
        };
        assert!((0..).take_while(stopped).count() > 100);
    }
}

#[test]
fn a_stop_in_any_step_of_calibrating_leaves_the_rig_safe() {
    let mut setup = setup(KINDS[0]);
    // The routine is run again for each of its steps, and small frames make that affordable.
    setup.camera.size = [640, 480];
    let (sim, mut steps) = (Sim::new(setup.clone()), Vec::new());
    let rig = sim.rig();
    calibrate::run(&rig, &*sim.tablet(), &mut |_| steps.push(rig.clock.now())).unwrap();
    steps.push(rig.clock.now());
    assert!(steps.len() > 20);
    let mut random = fastrand::Rng::with_seed(1);
    for step in steps.windows(2) {
        let (sim, moment) = (Sim::new(setup.clone()), step[0] + (step[1] - step[0]).mul_f64(random.f64()));
        let calibrate = || calibrate::run(&sim.rig(), &*sim.tablet(), &mut |_| {});
        let ends_as_stopped = || matches!(calibrate(), Err(CalibrateError::Machine(MachineError::Stopped)));
        assert!(stop_at(&sim, moment, ends_as_stopped), "it did not end as stopped at {moment:?}");
    }
}
