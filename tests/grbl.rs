//! The Grbl driver against a stand-in plotter.

use std::sync::Arc;
use std::time::Duration;

use geometry::Point;
use rig::{Machine, MachineError, RigFile, SystemClock};

use crate::plotter::Plotter;
use crate::support::eventually;

const HOLD: Duration = Duration::from_millis(60);

fn open(plotter: &Plotter) -> Result<Machine, MachineError> {
    drivers::open_machine(&RigFile::load(&plotter.rig_path()).unwrap(), Arc::new(SystemClock::default()))
}

fn homed() -> (Machine, Plotter) {
    let plotter = Plotter::new(|_| {});
    let machine = open(&plotter).unwrap();
    machine.home().unwrap();
    (machine, plotter)
}

#[track_caller]
fn assert_complains<T>(result: Result<T, MachineError>, words: &str) {
    let error = result.err().unwrap().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn both_dialects_home_travel_with_backlash_and_tap() {
    for (hal, origin) in [(false, [-198.0, -148.0]), (true, [0.0, 0.0])] {
        let plotter = Plotter::new(|board| board.hal = hal);
        let machine = open(&plotter).unwrap();
        assert_eq!(plotter.board().lines, ["$$"], "opening moves nothing");
        assert_eq!(machine.limits().max, Point::new(196.0, 146.0));
        machine.home().unwrap();
        machine.set_backlash([0.5, 0.25]);
        machine.move_to(Point::new(70.0, 30.0)).and_then(|()| machine.move_to(Point::new(50.0, 40.0))).unwrap();
        machine.tap(HOLD).unwrap();
        let board = plotter.board();
        assert_eq!(board.position, [origin[0] + 49.75, origin[1] + 40.125, -5.0]);
        assert_eq!(board.lines[board.lines.len() - 4..], ["G21G90G53G0Z-9.000", "G4P0.060", "G53G0Z-5.000", "G4P0"]);
        assert_eq!(machine.poll().unwrap().position, Point::new(50.0, 40.0));
        assert_eq!(machine.travel_time(Point::new(0.0, 0.0), Point::new(0.0, 100.0)).as_millis(), 1200);
    }
}

#[test]
fn a_move_can_be_retargeted_or_halted_without_losing_the_position() {
    let (machine, plotter) = homed();
    plotter.board().frozen = true;
    for target in [[190.0, 140.0], [100.0, 10.0]] {
        let lines = plotter.board().lines.len();
        machine.start_move(target.into()).unwrap();
        plotter.wait_until(|board| board.mode == "Jog" && board.lines.len() > lines);
    }
    plotter.board().position = [-190.0, -147.0, -2.0];
    machine.halt().unwrap();
    assert_eq!(machine.poll().unwrap().position, Point::new(8.0, 1.0));
    assert!(machine.is_homed() && plotter.board().lost == 0);
}

#[test]
fn a_stop_brakes_before_it_resets_and_then_lifts() {
    let (machine, plotter) = homed();
    plotter.board().frozen = true;
    machine.start_move(Point::new(100.0, 100.0)).unwrap();
    plotter.wait_until(|board| board.mode == "Jog");
    machine.shut_down().unwrap();
    assert_eq!(plotter.board().mode, "Idle");

    plotter.board().frozen = false;
    machine.rearm();
    machine.home().and_then(|()| machine.press()).unwrap();
    machine.shut_down().unwrap();
    let board = plotter.board();
    assert_eq!((board.position[2], board.lost), (-5.0, 0));
}

#[test]
fn a_stop_ends_homing_which_only_a_reset_can() {
    let plotter = Plotter::new(|board| board.frozen = true);
    let machine = open(&plotter).unwrap();
    std::thread::scope(|scope| {
        let homing = scope.spawn(|| machine.home());
        plotter.wait_until(|board| board.mode == "Home");
        machine.shut_down().unwrap();
        assert_eq!(homing.join().unwrap(), Err(MachineError::Stopped));
    });
    assert_eq!(plotter.board().mode, "Alarm");
}

#[test]
fn alarms_errors_and_restarts_are_explained_and_homing_mends_them() {
    let (machine, plotter) = homed();
    for (answer, words) in [("ALARM:1", "limit switch"), ("error:15", "soft limits"), ("Grbl 1.1h", "restarted")] {
        plotter.board().next_answer = Some(answer);
        assert_complains(machine.move_to(Point::new(9.0, 9.0)), words);
        assert_eq!(machine.start_move(Point::new(9.0, 9.0)), Err(MachineError::NotHomed));
        machine.home().unwrap();
    }
    plotter.board().next_answer = Some("ALARM:9");
    assert_complains(machine.home(), "never reached a switch");
}

#[test]
fn an_unplugged_cable_is_noticed_at_rest_and_homing_reconnects() {
    let (machine, plotter) = homed();
    plotter.board().unplugged = true;
    let mut polled = machine.poll();
    eventually(|| {
        polled = machine.poll();
        polled.is_err()
    });
    assert_complains(polled, "the plotter ");
    assert!(!machine.is_homed());
    plotter.plug_in();
    machine.home().and_then(|()| machine.tap(HOLD)).unwrap();
}

#[test]
fn a_plotter_that_cannot_serve_is_refused_with_the_setting_to_change() {
    for (setting, words) in [("$22=0", "$22=1"), ("$132=6", "Z range of -6 to 0"), ("$110=0", "$110")] {
        assert_complains(open(&Plotter::new(|board| board.settings.push(setting))), words);
    }
}
