//! Rails that follow pin levels exactly and keep every step, on a clock that plays the edges.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use rig::{
    AxisSettings, Clock, EdgePlayer, EdgeSource, Gpio, Machine, MachineError, Pins, Pwm, RigFile, StylusSettings,
    Wiring, lock,
};

/// How far the end stop is behind the switch.
const OVERTRAVEL_MM: f64 = 1.0;

pub struct Rail {
    pub settings: AxisSettings,
    /// From the switch, or from the end stop if there is none.
    pub carriage_mm: f64,
    pub rotor_mm: f64,
    pub play_mm: f64,
    /// Each step's moment and direction.
    pub steps: Vec<(Duration, f64)>,
    /// What a broken switch always reads.
    pub switch_stuck: Option<bool>,
    half_step: Option<usize>,
}

pub struct World {
    pub now: Duration,
    pub levels: [bool; 28],
    /// The x and y rails, and the stylus's if it has one.
    pub rails: Vec<Rail>,
    pub pulses: Vec<(Duration, Option<Duration>)>,
    pub edges: Vec<(Duration, u8, bool)>,
    /// Added to every deadline, as a busy processor would.
    pub lateness: Box<dyn FnMut() -> Duration + Send>,
    /// A machine to stop, and when.
    pub stop: Option<(Duration, Machine)>,
    source: Option<Weak<dyn EdgeSource>>,
}

pub struct Bench(Mutex<World>);

pub fn build(text: &str) -> (Machine, Arc<Bench>) {
    let file = RigFile::parse(text).unwrap();
    let both = file.motion.steppers().unwrap();
    let third = if let StylusSettings::Stepper(axis) = &file.stylus { Some(axis) } else { None };
    let rails = [&both.x, &both.y].into_iter().chain(third).map(|settings| {
        let (settings, mm) = (settings.clone(), settings.travel_mm / 3.0);
        Rail {
            settings,
            carriage_mm: mm,
            rotor_mm: mm,
            play_mm: 0.0,
            steps: vec![],
            switch_stuck: None,
            half_step: None,
        }
    });
    let bench = Arc::new(Bench(Mutex::new(World {
        now: Duration::from_secs(1),
        levels: [false; 28],
        rails: rails.collect(),
        pulses: vec![],
        edges: vec![],
        lateness: Box::new(|| Duration::ZERO),
        stop: None,
        source: None,
    })));
    let gpio = Gpio { pins: bench.clone(), pwm: Some(bench.clone()), player: bench.clone(), clock: bench.clone() };
    (gpio.machine(&file).unwrap(), bench)
}

impl Bench {
    pub fn world(&self) -> MutexGuard<'_, World> {
        lock(&self.0)
    }

    pub fn carriage(&self) -> [f64; 2] {
        let world = self.world();
        [0, 1].map(|axis| world.rails[axis].carriage_mm)
    }

    pub fn any_motor_on(&self) -> bool {
        let world = self.world();
        world.rails.iter().any(|rail| match rail.settings.wiring {
            Wiring::Coils { pins } => pins.iter().any(|&pin| world.levels[usize::from(pin)]),
            Wiring::StepDir { enable_pin, .. } => !world.levels[usize::from(enable_pin)],
        })
    }
}

impl Rail {
    pub fn place(&mut self, mm: f64) {
        (self.carriage_mm, self.rotor_mm) = (mm, mm);
    }

    fn follow(&mut self, levels: &[bool; 28], changed: u8, now: Duration) {
        let high = |pin: u8| levels[usize::from(pin)];
        let forward = match self.settings.wiring {
            Wiring::StepDir { step_pin, dir_pin, enable_pin } if changed == step_pin && high(step_pin) => {
                assert!(!high(enable_pin), "a step with the driver off");
                high(dir_pin)
            }
            Wiring::Coils { pins } if pins.contains(&changed) => {
                let is_shown = |step: &usize| (0..4).all(|coil| high(pins[coil]) == ((2 * coil + 9 - step) % 8 < 3));
                let Some(step) = (0..8).find(is_shown) else { return };
                match self.half_step.replace(step).map(|last| (step + 8 - last) % 8) {
                    Some(1) => true,
                    Some(7) => false,
                    None | Some(0) => return,
                    Some(jump) => panic!("the coils jumped by {jump} half-steps"),
                }
            }
            _ => return,
        };
        let direction = if forward == self.settings.reverse { -1.0 } else { 1.0 };
        let end_stop = if self.settings.switch_pin.is_some() { -OVERTRAVEL_MM } else { 0.0 };
        let half_play = self.play_mm / 2.0;
        self.rotor_mm = (self.rotor_mm + direction / self.settings.steps_per_mm).max(end_stop - half_play);
        self.carriage_mm = self.carriage_mm.clamp(self.rotor_mm - half_play, self.rotor_mm + half_play);
        self.steps.push((now, direction));
    }
}

impl World {
    /// Rotors answer to the levels as they stand once every write of one moment is done.
    fn settle_coils(&mut self) {
        for rail in &mut self.rails {
            if let Wiring::Coils { pins } = rail.settings.wiring {
                rail.follow(&self.levels, pins[0], self.now);
            }
        }
    }
}

impl Pins for Bench {
    fn write(&self, pin: u8, high: bool) {
        let world = &mut *self.world();
        if std::mem::replace(&mut world.levels[usize::from(pin)], high) != high {
            world.edges.push((world.now, pin, high));
            let drivers = world.rails.iter_mut().filter(|rail| matches!(rail.settings.wiring, Wiring::StepDir { .. }));
            drivers.for_each(|rail| rail.follow(&world.levels, pin, world.now));
        }
    }

    fn read(&self, pin: u8) -> bool {
        let world = self.world();
        let rail = world.rails.iter().find(|rail| rail.settings.switch_pin == Some(pin)).unwrap();
        rail.switch_stuck.unwrap_or(rail.carriage_mm <= 0.0) == rail.settings.switch_normally_closed
    }
}

impl Pwm for Bench {
    fn set_pulse(&self, width: Option<Duration>) -> Result<(), MachineError> {
        let world = &mut *self.world();
        world.pulses.push((world.now, width));
        Ok(())
    }
}

impl EdgePlayer for Bench {
    fn attach(&self, source: Weak<dyn EdgeSource>) {
        self.world().source = Some(source);
    }

    fn wake(&self) {}
}

impl Clock for Bench {
    fn now(&self) -> Duration {
        self.world().now
    }

    fn sleep(&self, span: Duration) {
        let source = self.world().source.as_ref().and_then(Weak::upgrade).unwrap();
        let end = self.now() + span;
        while self.now() < end {
            let now = self.now();
            let stop = self.world().stop.take_if(|stop| stop.0 <= now);
            stop.inspect(|(_, machine)| machine.stop());
            let due = source.play(now);
            assert!(due.is_none_or(|due| due > now));
            let mut world = self.world();
            world.settle_coils();
            world.now = due.filter(|&due| due < end).map_or(end, |due| due + (world.lateness)());
        }
    }
}
