//! The three kinds of stylus on GPIO.

use std::time::Duration;

use geometry::Point;
use rig::{Clock, MachineError};

use crate::bench::build;
use crate::{COILS, STEP_DIR};

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

const UP: Option<Duration> = Some(Duration::from_micros(1200));
const DOWN: Option<Duration> = Some(Duration::from_micros(1600));

#[test]
fn a_servo_tap_takes_two_strokes_and_the_hold() {
    let (machine, bench) = build(COILS);
    machine.home().unwrap();
    let began = bench.now();
    machine.tap(ms(70)).unwrap();
    assert!(bench.world().pulses.ends_with(&[(began, DOWN), (began + ms(170), UP)]));
    assert!((ms(270)..ms(277)).contains(&(bench.now() - began)));
}

#[test]
fn a_servo_is_raised_before_its_pulse_is_cut_and_held_again_for_travel() {
    let (machine, bench) = build(COILS);
    machine.home().and_then(|()| machine.press()).unwrap();
    let began = bench.now();
    machine.release();
    bench.sleep(ms(1000));
    assert!(bench.world().pulses.ends_with(&[(began, UP), (began + ms(400), None)]));
    machine.start_move(Point::new(5.0, 5.0)).unwrap();
    assert_eq!(bench.world().pulses.last().unwrap().1, UP);
}

#[test]
fn a_move_may_follow_a_release_at_once() {
    let (machine, _bench) = build(COILS);
    machine.home().and_then(|()| machine.tap(ms(50))).unwrap();
    machine.release();
    assert_eq!(machine.move_to(Point::new(5.0, 5.0)), Ok(()));
}

#[test]
fn a_solenoid_is_never_on_too_long_and_rests_in_between() {
    let stylus = "[stylus]\nkind = \"solenoid\"\npin = 18\nlongest_on_ms = 300";
    let (machine, bench) = build(&(COILS.split("[stylus]").next().unwrap().to_owned() + stylus));
    machine.home().unwrap();
    assert_eq!(machine.tap(ms(400)), Err(MachineError::HoldTooLong { most_ms: 270 }));
    for pause in [200, 2000, 0] {
        machine.press().unwrap();
        bench.sleep(ms(pause));
    }
    machine.tap(ms(270)).and_then(|()| machine.tap(ms(270))).unwrap();
    let moments: Vec<_> = bench.world().edges.iter().filter(|edge| edge.1 == 18).map(|edge| edge.0).collect();
    assert_eq!(moments.len(), 10);
    assert!(moments.chunks(2).all(|on| on[1] - on[0] <= ms(300)));
    assert!(moments.windows(3).step_by(2).all(|cycle| cycle[2] - cycle[1] >= cycle[1] - cycle[0]));
}

#[test]
fn a_third_stepper_homes_upwards_and_presses_by_its_travel() {
    let (machine, bench) = build(STEP_DIR);
    let depth = || bench.world().rails[2].carriage_mm;
    machine.home().unwrap();
    let up = depth();
    machine.press().unwrap();
    assert!((depth() - up - 4.0).abs() < 0.02);
    machine.lift().and_then(|()| machine.tap(ms(50))).unwrap();
    assert!((depth() - up).abs() < 0.02);
}

#[test]
fn a_third_stepper_is_up_within_a_second_of_a_stop_at_any_moment() {
    for after in (0..4200).step_by(35) {
        let (machine, bench) = build(STEP_DIR);
        bench.world().stop = Some((bench.now() + ms(after), machine.clone()));
        let ended = machine.home().and_then(|()| machine.tap(ms(200))).and_then(|()| machine.tap(ms(2000)));
        assert_eq!(ended, Err(MachineError::Stopped));
        bench.sleep(ms(990));
        assert!(bench.world().rails[2].carriage_mm < 2.02, "stopped after {after} ms");
        machine.shut_down().unwrap();
        assert!(!bench.any_motor_on(), "stopped after {after} ms");
    }
}
