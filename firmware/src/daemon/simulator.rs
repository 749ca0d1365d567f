//! The simulated rig of `serve --sim`, and the controls that only it has.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context;
use player::Options;
use rig::lock;
use serde::Deserialize;
use serde_json::{Value, json};
use sim::{Fault, GameError, GameSetup, Hidden, Setup, Sim};

use super::status::State;
use super::{Daemon, Refusal};

/// Simulated seconds in a real one.
pub const PACES: std::ops::RangeInclusive<f64> = 0.1..=1000.0;
/// At the default pace, a level of this many colours takes about a minute.
const COLOURS: usize = 7;
const LONGEST_FAULT_SECONDS: f64 = 3600.0;

/// A simulated world that runs in step with real time.
pub struct Simulator {
    sim: Sim,
    pace: Mutex<f64>,
    game: Mutex<GameSetup>,
}

/// The body of `POST /api/sim/deal`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deal {
    colours: Option<usize>,
    rule: puzzle::Rule,
    hidden: bool,
    seed: Option<u64>,
}

/// The body of `POST /api/sim/fault`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spring {
    fault: String,
    seconds: Option<f64>,
}

/// The body of `POST /api/sim/pace`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pace {
    pace: f64,
}

impl Simulator {
    /// Builds a rig, calibrates it flat out and deals a level. Its rig file and calibration are written afresh.
    pub fn start(seed: u64, pace: f64, rig_path: &Path, state_dir: &Path) -> anyhow::Result<Self> {
        let sim = Sim::new(Setup::seeded(seed));
        rig::write_atomically(rig_path, sim.rig_file_text().as_bytes())
            .with_context(|| format!("{} cannot be written", rig_path.display()))?;
        calibrate::run(&sim.rig(), &*sim.tablet(), &mut |_| {})?.save(state_dir)?;
        let game = GameSetup::dealt(seed, COLOURS);
        sim.start_game(game.clone())?;
        sim.set_pace(Some(pace));
        Ok(Self { sim, pace: Mutex::new(pace), game: Mutex::new(game) })
    }

    pub(super) fn sim(&self) -> &Sim {
        &self.sim
    }

    pub(super) fn status(&self) -> Value {
        json!({"pace": *lock(&self.pace), "faults": Fault::ALL.map(Fault::name)})
    }

    /// Does what an owner would before pressing Solve: opens a level, and says where the restart button is.
    pub(super) fn prepare(&self, options: &mut Options) -> Result<(), GameError> {
        if options.restart.is_none() {
            options.restart_at = Some(GameSetup::RESTART_AT);
        }
        // The owner lives in real time.
        options.patience = options.patience.mul_f64(lock(&self.pace).max(1.0));
        if self.sim.judge().won {
            lock(&self.game).levels.rotate_left(1);
            self.show_game()?;
        }
        Ok(())
    }

    pub(super) fn show_game(&self) -> Result<(), GameError> {
        self.sim.start_game(lock(&self.game).clone())
    }
}

impl Daemon {
    fn simulator(&self) -> Result<&Simulator, Refusal> {
        self.simulator.as_ref().ok_or_else(|| Refusal::Missing("only `tubebot serve --sim` has a simulator".into()))
    }

    /// How things really stand in the simulator, which the robot cannot see.
    pub fn truth(&self) -> Result<Value, Refusal> {
        let truth = self.simulator()?.sim.judge();
        let pixel = |fractions| truth.picture_from_table(truth.table_from_screen(fractions));
        Ok(json!({
            "buttons": {
                "restart": pixel(GameSetup::RESTART_AT),
                "next": pixel(GameSetup::NEXT_AT),
                "close_advert": pixel(GameSetup::CLOSE_ADVERT_AT),
            },
            "won": truth.won,
            "pours": truth.pours,
            "touches": truth.touches.len(),
            "tip": [truth.tip.x, truth.tip.y],
            "stylus_down": truth.stylus_down,
            "coils_on": truth.coils_on,
        }))
    }

    /// Puts a new level on the simulated tablet.
    pub fn deal(self: &Arc<Self>, Deal { colours, rule, hidden, seed }: Deal) -> Result<(), Refusal> {
        let simulator = self.simulator()?;
        let game = GameSetup {
            rule: if rule == puzzle::Rule::Ball { sim::Rule::Ball } else { sim::Rule::Water },
            hidden: if hidden { Hidden::StopRuns } else { Hidden::No },
            ..GameSetup::dealt(seed.unwrap_or_else(|| fastrand::u64(..)), colours.unwrap_or(COLOURS))
        };
        let _job = self.begin("deal", State::Moving)?;
        simulator.sim.start_game(game.clone()).map_err(|error| Refusal::Invalid(error.to_string()))?;
        *lock(&simulator.game) = game;
        self.change(|core| core.status.last_run = None);
        Ok(())
    }

    /// Springs a fault. One that passes by itself lasts its usual span in real time, so that it can be watched.
    pub fn spring(&self, Spring { fault, seconds }: Spring) -> Result<(), Refusal> {
        let simulator = self.simulator()?;
        let fault: Fault = fault.parse().map_err(|error: sim::UnknownFault| Refusal::Invalid(error.to_string()))?;
        let seconds = seconds.unwrap_or(fault.usual_span().as_secs_f64());
        if !(0.0..=LONGEST_FAULT_SECONDS).contains(&seconds) {
            return Err(Refusal::Invalid(format!("seconds must be from 0 to {LONGEST_FAULT_SECONDS}")));
        }
        simulator.sim.spring_for(fault, Duration::from_secs_f64(seconds * *lock(&simulator.pace)));
        self.announce(
            &json!({"event": "fault", "fault": fault.name()}),
            &format!("Sprang a fault: {}", fault.name().replace('-', " ")),
        );
        Ok(())
    }

    /// Sets how fast simulated time runs.
    pub fn set_pace(&self, Pace { pace }: Pace) -> Result<(), Refusal> {
        let simulator = self.simulator()?;
        if !PACES.contains(&pace) {
            return Err(Refusal::Invalid(format!("pace must be from {} to {}", PACES.start(), PACES.end())));
        }
        simulator.sim.set_pace(Some(pace));
        self.change(|_| *lock(&simulator.pace) = pace);
        Ok(())
    }
}
