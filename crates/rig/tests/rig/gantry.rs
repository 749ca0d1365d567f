//! Travel and homing, judged by the pins.

use std::time::Duration;

use geometry::{Bed, Point};
use rig::{Clock, MachineError};

use crate::bench::{Bench, build};
use crate::{COILS, STEP_DIR};

const SECOND: Duration = Duration::from_secs(1);

/// The carriage's true place on the bed, whose origin is 2 mm out from the switches.
fn true_position(bench: &Bench) -> Point<Bed> {
    bench.carriage().map(|mm| mm - 2.0).into()
}

/// No axis starts, stops or turns above its starting rate, passes its top rate, or speeds up too sharply.
fn assert_steps_can_be_followed(bench: &Bench) {
    for rail in &bench.world().rails {
        let (settings, mut last_rate) = (&rail.settings, 0.0_f64);
        for pair in rail.steps.windows(2) {
            let rate = 1.0 / (pair[1].0 - pair[0].0).as_secs_f64();
            let (slower, faster) = (rate.min(last_rate).max(settings.start_rate), rate.max(last_rate));
            assert!(rate <= settings.max_rate * 1.0001, "{rate} steps a second");
            assert!(faster.powi(2) - slower.powi(2) <= 2.1 * settings.acceleration, "from {last_rate} to {rate}");
            assert!(pair[0].1 == pair[1].1 || rate < 100.0, "turned round at {rate}");
            last_rate = rate;
        }
    }
}

#[test]
fn homing_finds_the_same_origin_from_anywhere_even_on_the_switch() {
    for (text, start) in [COILS, STEP_DIR].into_iter().flat_map(|text| [-0.8, 0.0, 0.3, 41.0].map(|mm| (text, mm))) {
        let (machine, bench) = build(text);
        bench.world().rails[..2].iter_mut().for_each(|rail| rail.place(start));
        machine.home().unwrap();
        assert!(true_position(&bench).length() < 0.1, "from {start}: {:?}", bench.carriage());
        assert_eq!(machine.poll().unwrap().position, Point::new(0.0, 0.0));
    }
}

#[test]
fn a_dead_or_stuck_switch_is_named_after_bounded_travel_with_the_motors_off() {
    for (stuck, fault, most_mm) in [
        (false, MachineError::SwitchNeverReached { axis: "x" }, 68.0),
        (true, MachineError::SwitchStuck { axis: "x" }, 6.1),
    ] {
        let (machine, bench) = build(COILS);
        bench.world().rails[0].switch_stuck = Some(stuck);
        assert_eq!(machine.home(), Err(fault));
        assert!(bench.world().rails[0].steps.len() as f64 / 102.4 < most_mm);
        assert!(!bench.any_motor_on() && !machine.is_homed());
    }
}

#[test]
fn both_axes_move_at_once_and_take_the_time_foretold() {
    for text in [COILS, STEP_DIR] {
        let (machine, bench) = build(text);
        machine.home().unwrap();
        let (began, target) = (bench.now(), Point::new(55.0, 38.0));
        machine.move_to(target).unwrap();
        let foretold = machine.travel_time(Point::new(0.0, 0.0), target);
        assert!((bench.now() - began).abs_diff(foretold) < Duration::from_millis(10), "{foretold:?}");
        assert!(true_position(&bench).distance(target) < 0.1);
        assert!(text != COILS || (5.6..5.8).contains(&foretold.as_secs_f64()));
    }
}

#[test]
fn retargets_and_halts_keep_to_the_ramp_and_take_up_the_backlash() {
    let mut random = fastrand::Rng::with_seed(2);
    for text in [COILS, STEP_DIR] {
        let (machine, bench) = build(text);
        bench.world().rails[..2].iter_mut().for_each(|rail| rail.play_mm = 0.6);
        machine.home().unwrap();
        machine.set_backlash([0.6; 2]);
        // The switch trips on the carriage, so the middle of the play is half of it further in.
        let truth = || true_position(&bench) + Point::new(0.3, 0.3);
        bench.sleep(SECOND);
        bench.world().rails.iter_mut().for_each(|rail| rail.steps.clear());
        for round in 0..150 {
            let target = Point::new(60.0 * random.f64(), 40.0 * random.f64());
            machine.start_move(target).unwrap();
            bench.sleep(Duration::from_millis(random.u64(..700)));
            let (exposed_at, was) = (bench.now(), truth());
            bench.sleep(Duration::from_millis(random.u64(..200)));
            assert!(machine.position_at(exposed_at).unwrap().distance(was) < 0.5);
            match round % 4 {
                0 => machine.halt().unwrap(),
                1 => machine.move_to(target).unwrap(),
                _ => continue,
            }
            assert!(truth().distance(machine.poll().unwrap().position) < 0.1);
            assert!(round % 4 == 0 || truth().distance(target) < 0.1);
            bench.sleep(Duration::from_millis(20));
        }
        assert_steps_can_be_followed(&bench);
    }
}

#[test]
fn late_steps_are_not_made_up_in_a_burst() {
    let (machine, bench) = build(COILS);
    machine.home().unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    bench.world().lateness = Box::new(move || Duration::from_micros(if random.u8(..) < 4 { 5000 } else { 60 }));
    machine.move_to(Point::new(50.0, 0.0)).unwrap();
    assert!(bench.world().rails[0].steps.windows(2).all(|pair| pair[1].0 - pair[0].0 >= Duration::from_micros(875)));
    assert!(true_position(&bench).distance(Point::new(50.0, 0.0)) < 0.1);
}

#[test]
fn step_pulses_and_direction_changes_suit_the_slowest_driver() {
    let (machine, bench) = build(STEP_DIR);
    machine.home().unwrap();
    let edges: Vec<_> = bench.world().edges.iter().filter(|edge| [17, 27].contains(&edge.1)).copied().collect();
    assert!(edges.len() > 1000 && edges.windows(2).all(|pair| pair[1].0 - pair[0].0 >= Duration::from_micros(2)));
}

#[test]
fn idle_coils_are_released_and_the_position_survives() {
    let (machine, bench) = build(COILS);
    machine.home().unwrap();
    for target in [[1.0, 1.01], [7.03, 2.0], [3.0, 9.0]].map(Point::from) {
        machine.move_to(target).unwrap();
        assert!(bench.any_motor_on());
        bench.sleep(SECOND / 2);
        assert!(!bench.any_motor_on() && true_position(&bench).distance(target) < 0.05);
    }
}

#[test]
fn the_guards_refuse_what_would_do_harm() {
    let (machine, bench) = build(COILS);
    let inside = Point::new(10.0, 10.0);
    assert_eq!(machine.start_move(inside), Err(MachineError::NotHomed));
    assert_eq!(machine.tap(SECOND), Err(MachineError::NotHomed));
    assert!(matches!(machine.jog(Point::new(11.0, 0.0)), Err(MachineError::JogTooLong { .. })));
    assert!(matches!(machine.jog(Point::new(f64::NAN, 0.0)), Err(MachineError::JogTooLong { .. })));
    assert!(bench.world().edges.is_empty() && bench.world().pulses.is_empty());

    machine.home().unwrap();
    for outside in [[-1.0, 5.0], [5.0, 40.5], [f64::NAN, 5.0]] {
        assert!(matches!(machine.start_move(outside.into()), Err(MachineError::OutOfReach { .. })));
    }
    machine.press().unwrap();
    assert_eq!(machine.start_move(inside), Err(MachineError::StylusDown));
    machine.lift().unwrap();
    machine.start_move(inside).unwrap();
    assert_eq!(machine.tap(SECOND), Err(MachineError::Moving));

    machine.stop();
    assert_eq!(machine.home(), Err(MachineError::Stopped));
    machine.rearm();
    assert_eq!((machine.start_move(inside), machine.position_at(bench.now())), (Err(MachineError::NotHomed), None));
    machine.home().and_then(|()| machine.move_to(inside)).unwrap();
}

#[test]
fn a_blind_jog_is_slow_and_ends_at_the_switch() {
    let (machine, bench) = build(STEP_DIR);
    bench.world().rails[0].place(3.0);
    machine.jog(Point::new(-10.0, 0.0)).unwrap();
    assert_eq!(machine.switches(), [Some(true), Some(false)]);
    assert!(bench.carriage()[0] > -0.2);
    assert!(bench.world().rails[0].steps.windows(2).all(|pair| pair[1].0 - pair[0].0 >= SECOND / 400));
}

#[test]
fn a_slipped_carriage_that_meets_its_switch_stops_there() {
    let (machine, bench) = build(STEP_DIR);
    machine.home().and_then(|()| machine.move_to(Point::new(30.0, 30.0))).unwrap();
    bench.world().rails[0].place(20.0);
    assert_eq!(machine.move_to(Point::new(1.0, 1.0)), Err(MachineError::HitSwitch { axis: "x" }));
    assert!(!machine.is_homed() && bench.carriage()[0] > -0.2);
}
