//! The doctor against simulated rigs: it names each flaw, and blames nothing else.

use std::time::Duration;

use calibrate::doctor::{self, Check, Subject, Verdict};
use rig::{MachineError, RigFile};
use sim::{Fault, Flaw, GameSetup, Lifter, Motor, Room, Setup, Sim};

fn flawed(seed: u64, flaws: &[Flaw]) -> Sim {
    let mut setup = Setup { flaws: flaws.to_vec(), ..Setup::seeded(seed) };
    setup.camera.size = [640, 480];
    Sim::new(setup)
}

fn edited(sim: &Sim, from: &str, to: &str) -> Sim {
    assert!(sim.rig_file_text().contains(from));
    sim.reopened(RigFile::parse(sim.rig_file_text().replacen(from, to, 1)).unwrap()).unwrap()
}

/// Runs the doctor, which must make every check in order, leave the motors off and touch only the page.
fn examine(sim: &Sim) -> Vec<Check> {
    let checks = doctor::run(&sim.rig(), Some(&*sim.tablet()), &mut |_| {}).unwrap();
    assert_eq!(checks.iter().map(|check| check.name).collect::<Vec<_>>(), Subject::ALL[2..]);
    sim.rig().clock.sleep(Duration::from_secs(1));
    assert!(!sim.judge().coils_on && !sim.judge().stylus_powered);
    checks
}

fn failures(checks: &[Check]) -> Vec<&Check> {
    checks.iter().filter(|check| check.verdict == Verdict::Failed).collect()
}

fn assert_names(sim: &Sim, subject: Subject, found: &str, fix: &str) {
    let checks = examine(sim);
    let [failure] = failures(&checks)[..] else { panic!("one failure was expected: {checks:#?}") };
    assert_eq!(failure.name, subject, "{failure:?}");
    assert!(failure.found.contains(found) && failure.fix.as_ref().unwrap().contains(fix), "{failure:?}");
}

#[test]
fn healthy_rigs_pass_without_an_offence_or_a_step_against_an_end_stop() {
    for (seed, motor, lifter, room) in [
        (1, Motor::Coils, Lifter::Servo, Room::Even),
        (2, Motor::StepDir, Lifter::Solenoid, Room::Dim),
        (3, Motor::StepDir, Lifter::Servo, Room::Lamp),
    ] {
        let sim = Sim::new(Setup { motor, lifter, room, tablet_turns: seed as u8, ..Setup::seeded(seed) });
        for check in examine(&sim) {
            let warned = room == Room::Lamp && check.name == Subject::Glare;
            assert_eq!(check.verdict, if warned { Verdict::Warning } else { Verdict::Passed }, "{check:?}");
        }
        assert_eq!((sim.judge().offences(), sim.judge().grinding_steps), (vec![], 0));
    }
}

#[test]
fn swapped_coil_wires_are_named_with_their_axis() {
    assert_names(&flawed(4, &[Flaw::SwappedCoils(0)]), Subject::Motors, "the x motor", "wires are swapped");
    assert_names(&flawed(5, &[Flaw::SwappedCoils(1)]), Subject::Motors, "the y motor", "wires are swapped");
}

#[test]
fn a_reversed_axis_is_named_and_its_fix_works() {
    let sim = flawed(6, &[Flaw::ReversedMotor(0)]);
    assert_names(&sim, Subject::MotorDirection, "x axis is reversed", "`reverse = true` under [motion.x]");
    assert_eq!(failures(&examine(&edited(&sim, "reverse = false", "reverse = true"))), [] as [&Check; 0]);
}

#[test]
fn a_dead_or_stuck_switch_is_named() {
    assert_names(&flawed(7, &[Flaw::DeadSwitch(0)]), Subject::Switches, "x switch is dead", "[motion.x]");
    assert_names(&flawed(8, &[Flaw::StuckSwitch(1)]), Subject::Switches, "y switch", "switch_normally_closed");
}

#[test]
fn a_different_fault_on_each_axis_is_told_apart() {
    let checks = examine(&flawed(9, &[Flaw::DeadMotor(0), Flaw::DeadSwitch(1)]));
    let found: Vec<_> = failures(&checks).iter().map(|check| &check.found[..20]).collect();
    assert_eq!(found, ["the y switch is dead", "the x motor does not"]);
}

#[test]
fn a_rate_that_the_motor_cannot_follow_is_named() {
    let sim = edited(&flawed(10, &[]), "max_rate = 1000", "max_rate = 1400");
    assert_names(&sim, Subject::Motors, "x motor turns slowly, but stalls", "`max_rate`");
}

#[test]
fn an_axis_without_a_switch_is_watched_by_the_camera() {
    let sim = edited(&flawed(11, &[Flaw::SwappedCoils(0)]), "switch_pin = 5", "");
    assert_names(&sim, Subject::Motors, "the x motor", "wires are swapped");
}

#[test]
fn a_stylus_that_does_not_register_is_named() {
    assert_names(&flawed(12, &[Flaw::StylusUnfelt]), Subject::StylusContact, "does not register", "ground");
}

#[test]
fn a_stylus_that_does_not_lift_is_named_and_not_dragged_home() {
    let sim = flawed(13, &[Flaw::StylusSticks]);
    assert_names(&sim, Subject::StylusLift, "does not lift", "`up_us`");
    assert_eq!(sim.judge().offences(), []);
}

#[test]
fn an_up_position_that_rests_on_the_glass_is_named() {
    let sim = Sim::new(Setup { start_at: [0.5; 2], ..Setup::seeded(14) });
    assert_names(&edited(&sim, "up_us = 1200", "up_us = 1550"), Subject::StylusLift, "meant to be up", "`up_us`");
}

#[test]
fn blur_glare_flicker_and_a_missing_camera_are_named() {
    assert_names(&flawed(15, &[Flaw::Blur]), Subject::Focus, "edges", "blurred");
    assert_names(&flawed(16, &[Flaw::Glare]), Subject::Glare, "black is", "reflected");
    assert_names(&flawed(17, &[Flaw::Flicker]), Subject::Flicker, "swings", "`mains_hz`");
    assert_names(&flawed(18, &[Flaw::NoCamera]), Subject::Camera, "no camera", "ribbon");
}

#[test]
fn without_a_page_the_picture_and_motors_are_still_checked_and_nothing_is_tapped() {
    for (flaws, focus) in [(&[][..], Verdict::Passed), (&[Flaw::Blur], Verdict::Failed)] {
        let sim = flawed(19, flaws);
        sim.start_game(GameSetup::default()).unwrap();
        let checks = doctor::run(&sim.rig(), None, &mut |_| {}).unwrap();
        let verdict = |subject| checks.iter().find(|check| check.name == subject).unwrap().verdict;
        let subjects = [Subject::Focus, Subject::Flicker, Subject::Motors, Subject::StylusContact];
        assert_eq!(subjects.map(verdict), [focus, Verdict::Passed, Verdict::Passed, Verdict::Skipped]);
        assert_eq!(sim.judge().touches, []);
    }
}

#[test]
fn a_camera_lost_halfway_takes_the_blame() {
    let sim = flawed(20, &[]);
    let mut unplug = |check: &Check| {
        if check.name == Subject::Focus {
            sim.spring_for(Fault::CameraDrop, Duration::MAX);
        }
    };
    let checks = doctor::run(&sim.rig(), Some(&*sim.tablet()), &mut unplug).unwrap();
    assert_eq!((checks.len(), failures(&checks).len(), checks[0].verdict), (10, 1, Verdict::Failed));
}

#[test]
fn a_stop_ends_the_checks_at_once() {
    for subject in [Subject::Page, Subject::Switches, Subject::StylusContact] {
        let (sim, mut last) = (flawed(21, &[]), None);
        let mut stop = |check: &Check| {
            last = Some(check.verdict);
            if check.name == subject {
                sim.rig().machine.stop();
            }
        };
        assert_eq!(doctor::run(&sim.rig(), Some(&*sim.tablet()), &mut stop), Err(MachineError::Stopped));
        assert_eq!((last, sim.judge().touches), (Some(Verdict::Running), vec![]));
    }
}

#[test]
fn a_refusal_is_a_matter_of_permissions_and_an_absence_of_the_board() {
    let file = flawed(1, &[]).rig().file;
    let refused =
        doctor::opening(&file, Some("GPIO may not be used: add this user to the group gpio, and log in again"));
    assert_eq!((refused[0].verdict, refused[1].verdict), (Verdict::Passed, Verdict::Failed));
    assert_eq!(refused[1].fix.as_deref(), Some("Add this user to the group gpio, and log in again."));
    let absent = doctor::opening(&file, Some("this computer is not a Pi"));
    assert_eq!((absent[0].verdict, absent.len()), (Verdict::Failed, Subject::ALL.len()));
}
