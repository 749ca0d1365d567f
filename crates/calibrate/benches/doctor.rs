//! How often the doctor names a simulated flaw and nothing else: `cargo bench -p calibrate --bench doctor [-- RIGS]`.

use calibrate::doctor::{self, Subject, Verdict};
use sim::{Flaw, Motor, Room, Setup, Sim};

/// Each flaw on this axis, with the check that must fail and words that it must say.
fn cases(axis: usize) -> [(Option<Flaw>, Subject, &'static str); 10] {
    [
        (None, Subject::Board, ""),
        (Some(Flaw::SwappedCoils(axis)), Subject::Motors, ["x motor", "y motor"][axis]),
        (Some(Flaw::ReversedMotor(axis)), Subject::MotorDirection, ["x axis", "y axis"][axis]),
        (Some(Flaw::DeadSwitch(axis)), Subject::Switches, ["x switch is dead", "y switch is dead"][axis]),
        (Some(Flaw::StuckSwitch(axis)), Subject::Switches, ["x switch", "y switch"][axis]),
        (Some(Flaw::StylusUnfelt), Subject::StylusContact, "does not register"),
        (Some(Flaw::StylusSticks), Subject::StylusLift, "does not lift"),
        (Some(Flaw::Blur), Subject::Focus, ""),
        (Some(Flaw::Glare), Subject::Glare, ""),
        (Some(Flaw::Flicker), Subject::Flicker, ""),
    ]
}

fn main() {
    let rigs: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(24);
    let (mut right, mut longest) = ([0; 10], 0);
    for seed in 0..rigs {
        for (case, (flaw, subject, words)) in cases(seed as usize % 2).into_iter().enumerate() {
            let sim = Sim::new(Setup {
                motor: [Motor::Coils, Motor::StepDir][seed as usize / 2 % 2],
                room: [Room::Even, Room::Dim, Room::Lamp][seed as usize % 3],
                tablet_turns: (seed / 4 % 4) as u8,
                flaws: flaw.into_iter().collect(),
                ..Setup::seeded(1000 + seed)
            });
            let checks = doctor::run(&sim.rig(), Some(&*sim.tablet()), &mut |_| {}).expect("nobody stops the rig");
            let failed: Vec<_> = checks.iter().filter(|check| check.verdict == Verdict::Failed).collect();
            let is_right = match failed[..] {
                [] => flaw.is_none(),
                [only] => only.name == subject && only.found.contains(words),
                _ => false,
            };
            if is_right && sim.judge().offences().is_empty() {
                right[case] += 1;
            } else {
                println!("rig {seed} with {flaw:?}: {failed:?} {:?}", sim.judge().offences());
            }
            longest = longest.max(if flaw.is_none() { sim.judge().now.as_secs() } else { 0 });
        }
    }
    for ((flaw, ..), right) in cases(0).into_iter().zip(right) {
        let name = flaw.map_or("Healthy".into(), |flaw| format!("{flaw:?}").replace("(0)", ""));
        println!("{name}: {right} of {rigs}");
    }
    println!("A healthy rig took at most {longest} simulated seconds.");
}
