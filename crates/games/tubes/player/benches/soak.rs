//! Long simulated play.
//!
//! - `cargo bench -p player --bench soak -- [FIRST_SEED [LEVELS]]`: single levels with random ways and faults.
//! - `cargo bench -p player --bench soak -- night [SEED [LEVELS]]`: levels in a row through adverts, on five seeds
//!   unless one is given.
//!
//! A single level, or a single night with `story`, prints its events. `TUBEBOT_TRACE=1` adds the trace.

#[path = "../tests/sim/night.rs"]
mod night;
#[path = "../tests/sim/soak.rs"]
mod soak;
#[path = "../tests/sim/trial.rs"]
mod trial;

use std::collections::BTreeMap;
use std::process::ExitCode;

use engine::Event;
use sim::Sim;
use trial::{Calibrated, resident_mb};

const RIGS: u64 = 8;

fn tell(sim: &Sim, event: &Event) {
    let truth = sim.judge();
    println!("{:7.1} s  {event}  (selected {:?})", truth.now.as_secs_f64(), truth.selected.map(|tube| tube + 1));
}

fn levels(first: u64, levels: u64) -> bool {
    let (mut rigs, mut results) = (BTreeMap::new(), BTreeMap::new());
    let (mut faults, mut touches, mut offences, mut excused, mut recoveries) = (0, 0, 0, 0, 0);
    for seed in first..first + levels {
        let rig = rigs.entry(seed % RIGS).or_insert_with(|| Calibrated::numbered(seed % RIGS));
        let (result, trial) = soak::level(rig, seed, 12, if levels == 1 { tell } else { |_: &Sim, _: &Event| {} });
        let (truth, recovered) = (&trial.truth, trial.count("recovering"));
        *results.entry(result).or_insert(0) += 1;
        (faults, touches) = (faults + truth.faults.len(), touches + truth.touches.len());
        (offences, recoveries) = (offences + truth.offences().len(), recoveries + recovered);
        excused += truth.touches.iter().filter(|touch| touch.is_offence() && touch.is_excused()).count();
        if levels == 1 || result > soak::Result::TrueDeadEnd || !truth.offences().is_empty() || recovered > 8 {
            println!("seed {seed}: {result:?}, {recovered} recoveries. {}", trial.totals.last);
            println!("    {:.1?} {:.1?}\n    {:?}", truth.faults, truth.offences(), soak::ways(seed));
        }
        if (seed - first + 1).is_multiple_of(50) {
            println!("after {} levels: {results:?}, {:.0} MB resident", seed - first + 1, resident_mb());
        }
    }
    println!("{results:?}; {faults} faults, {recoveries} recoveries, {touches} touches");
    println!("{offences} touches were offences, and {excused} more began within a second of a fault");
    let count = |result| results.get(&result).copied().unwrap_or(0);
    count(soak::Result::Lost) + count(soak::Result::WonUnseen) <= 1
        && count(soak::Result::FalseWin) == 0
        && offences == 0
}

fn night(seed: u64, levels: u32, story: bool) -> bool {
    let (mut memory, mut told) = (Vec::new(), 0);
    let night = night::play(&Calibrated::numbered(seed), seed, levels, |sim, event| {
        if story || matches!(event, Event::NeedsOwner { .. }) {
            tell(sim, event);
        }
        if matches!(event, Event::Finished(_)) {
            let strays = sim.judge().stray_touches();
            strays[told..].iter().for_each(|touch| println!("stray: {touch:.1?}"));
            told = strays.len();
        }
        if matches!(event, Event::Level { level, .. } if level % 20 == 0) {
            memory.push(resident_mb().round());
        }
    });
    let night::Night { totals, truly_won, false_wins, owner_calls, stray_touches, faults, adverts, hours } = &night;
    println!(
        "seed {seed}: {} of {levels} won ({truly_won} by the game's count) in {hours:.1} h, through {adverts} adverts and \
         {faults} faults; {false_wins} false wins, {stray_touches} stray touches, {owner_calls} calls for the owner; \
         MB resident at every 20th level: {memory:?}",
        totals.won
    );
    totals.won == levels && false_wins + stray_touches + owner_calls == 0
}

fn main() -> ExitCode {
    let has = |word: &str| std::env::args().any(|arg| arg == word);
    let mut numbers = std::env::args().filter_map(|arg| arg.parse::<u32>().ok());
    let (first, count) = (numbers.next().map(u64::from), numbers.next());
    let passed = if has("night") {
        let seeds = first.map_or(0..5, |seed| seed..seed + 1);
        seeds.filter(|&seed| !night(seed, count.unwrap_or(100), has("story"))).count() == 0
    } else {
        levels(first.unwrap_or(0), count.unwrap_or(1000).into())
    };
    ExitCode::from(u8::from(!passed))
}
