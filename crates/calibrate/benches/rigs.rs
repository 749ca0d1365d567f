//! Calibrates seeded simulated rigs and judges each by the simulator's truth. Takes the number of rigs; 100 by default.

#[path = "../tests/simulated/truth.rs"]
mod truth;

use std::process::ExitCode;
use std::time::Duration;

use geometry::Grid;
use sim::{Motor, Room, Sim};
use truth::ShadowErrors;

/// Each knock to the camera: millimetres sideways, and degrees of roll.
const KNOCKS: [(f64, f64); 5] = [(3.0, 0.0), (10.0, 0.0), (0.0, 2.0), (20.0, 3.0), (50.0, 20.0)];

/// Time on the processor, which a busy machine does not stretch.
fn cpu_seconds() -> f64 {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    statistics.split(' ').next().and_then(|nanoseconds| nanoseconds.parse::<f64>().ok()).unwrap_or(f64::NAN) / 1e9
}

fn summarise(name: &str, values: &mut [f64]) {
    values.sort_by(f64::total_cmp);
    let at = |share: f64| values.get(((values.len().max(1) - 1) as f64 * share).ceil() as usize).unwrap_or(&f64::NAN);
    println!("{name}: median {:.3}, 95% {:.3}, most {:.3} (of {})", at(0.5), at(0.95), at(1.0), values.len());
}

fn main() -> ExitCode {
    let rigs = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100);
    let [mut taps, mut seconds, mut cpu, mut lag, mut backlash, mut drawing] = [(); 6].map(|()| Vec::new());
    let (mut shadow, mut failures, mut false_alarms) = (ShadowErrors::default(), 0, 0);
    let (mut noticed, mut knocked) = ([[0; KNOCKS.len()]; 2], [0; 2]);
    for seed in 1..=rigs {
        let setup = truth::varied(seed);
        let (sim, began) = (Sim::new(setup.clone()), cpu_seconds());
        let calibration = match (truth::calibrate(&sim), sim.judge().offences()) {
            (Ok(calibration), offences) if offences.is_empty() => calibration,
            (result, offences) => {
                println!("rig {seed} failed: {:?} {offences:?}", result.err());
                failures += 1;
                continue;
            }
        };
        cpu.push(cpu_seconds() - began);
        seconds.extend((setup.motor == Motor::Coils).then(|| sim.judge().now.as_secs_f64()));
        lag.push(calibration.camera_lag().abs_diff(setup.camera.lag).div_duration_f64(Duration::from_millis(1)));
        backlash.extend([0, 1].map(|axis| (calibration.backlash_mm()[axis] - setup.backlash_mm[axis]).abs()));
        taps.extend(truth::tap_errors_mm(&sim, &calibration, seed, 30));
        shadow.add(&sim, &calibration, seed, 8);

        let (grid, began) =
            (Grid { width: 250, height: 300, ..Grid::covering(calibration.view(), 1.0) }, cpu_seconds());
        (0..100)
            .for_each(|_| drop(std::hint::black_box(calibration.shadow(sim.rig().machine.limits().centre(), &grid))));
        drawing.push((cpu_seconds() - began) * 10.0);

        let dim = usize::from(setup.room == Room::Dim);
        knocked[dim] += 1;
        for (knock, (mm, degrees)) in KNOCKS.into_iter().enumerate() {
            let (moved, (sin, cos)) = (Sim::new(setup.clone()), (seed as f64).sin_cos());
            moved.rig().machine.home().expect("a sound rig homes");
            moved.lay_tablet(knock as u8 % 4);
            moved.knock_camera([mm * cos, mm * sin], degrees);
            noticed[dim][knock] += usize::from(truth::check_camera(&moved, &calibration).is_err());
        }
        false_alarms += truth::false_alarms(&sim, &calibration);
    }

    println!("{rigs} rigs, {failures} failed or committed an offence");
    summarise("tap error, mm", &mut taps);
    summarise("simulated seconds on the 28BYJ-48", &mut seconds);
    summarise("processor seconds, rendering included", &mut cpu);
    summarise("backlash error, mm", &mut backlash);
    summarise("lag error, ms", &mut lag);
    summarise("ms to draw a shadow", &mut drawing);
    let percent = |area: usize| 100.0 * area as f64 / shadow.hidden as f64;
    let [missed, deeply, claimed] = [shadow.missed, shadow.missed_deeply, shadow.claimed].map(percent);
    println!(
        "of the hidden area: {missed:.2}% missed, {deeply:.2}% by over 0.5 mm; {claimed:.2}% more claimed past 1.5 mm"
    );
    println!("unmoved camera blamed: {false_alarms} of {}", 8 * cpu.len());
    println!("knocks (mm, degrees) {KNOCKS:?} named:");
    println!("  lit rooms {:?} of {}; dim room {:?} of {}", noticed[0], knocked[0], noticed[1], knocked[1]);

    let close = taps.iter().filter(|&&mm| mm <= 0.5).count() * 100 >= taps.len() * 95;
    let within = |values: &[f64], limit: f64| values.iter().all(|&value| value <= limit);
    ExitCode::from(u8::from(!(failures + false_alarms == 0 && close && within(&taps, 1.0) && within(&seconds, 600.0))))
}
