//! One stepper on a rail: a source of timed steps that knows its ramp, its backlash and its switch.

use std::sync::Arc;
use std::time::Duration;

use super::homing::Leg;
use super::motor::{Motor, STEP_PULSE};
use super::ramp::Ramp;
use crate::{AxisSettings, MachineError, Pins, Trail};

/// For the current to build up, and for a DRV8825 to wake (1.7 ms).
const POWER_UP: Duration = Duration::from_millis(4);
/// The rotor must come to rest before it can start the other way.
const TURN_ROUND: Duration = Duration::from_millis(12);
/// After a step this late the rotor has stopped, and must start from the foot of the ramp.
const STALLING_DELAY: Duration = Duration::from_millis(8);
/// A late step shortens the next interval by at most one part in this many, so steps never come in a burst.
const CATCH_UP_PARTS: u32 = 8;
/// A switch counts once it reads the same on so many steps in a row; motor wires put spikes on its lead.
const STEADY_READINGS: u8 = 3;
const TRAIL_PERIOD: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Travel,
    /// A slow move with no origin, which ends quietly at the switch.
    Jog,
    Home(Leg),
}

pub struct Axis {
    name: &'static str,
    settings: AxisSettings,
    pins: Arc<dyn Pins>,
    motor: Motor,
    task: Task,
    ramp: Ramp,
    /// In steps from the origin, as are the next three.
    rotor: i64,
    /// Trails the rotor by up to `half_play`.
    carriage: i64,
    goal: i64,
    half_play: i64,
    /// 1 away from home, -1 towards it, 0 before the first step.
    heading: i64,
    /// The place on the ramp; none at rest.
    rung: Option<i64>,
    /// When to step next; none when the task is over.
    due: Option<Duration>,
    pulse_ends: Option<Duration>,
    last_step: Duration,
    /// Readings in a row that showed the switch as the task awaits it.
    steady: u8,
    fault: Option<MachineError>,
    trail: Trail,
}

impl Axis {
    pub fn new(name: &'static str, settings: &AxisSettings, pins: &Arc<dyn Pins>) -> Self {
        Self {
            name,
            settings: settings.clone(),
            pins: pins.clone(),
            motor: Motor::new(pins.clone(), settings.wiring, settings.reverse),
            task: Task::Travel,
            ramp: Ramp::new(settings, settings.max_rate),
            rotor: 0,
            carriage: 0,
            goal: 0,
            half_play: 0,
            heading: 0,
            rung: None,
            due: None,
            pulse_ends: None,
            last_step: Duration::ZERO,
            steady: 0,
            fault: None,
            trail: Trail::default(),
        }
    }

    pub fn travel_mm(&self) -> f64 {
        self.settings.travel_mm
    }

    pub fn position_mm(&self) -> f64 {
        self.carriage as f64 / self.settings.steps_per_mm
    }

    pub fn position_at(&self, moment: Duration) -> Option<f64> {
        if moment >= self.trail.latest()? { Some(self.position_mm()) } else { self.trail.at(moment) }
    }

    pub fn travel_time(&self, mm: f64) -> Duration {
        self.settings.travel_time(mm)
    }

    pub fn is_moving(&self) -> bool {
        self.due.is_some()
    }

    pub fn is_powered(&self) -> bool {
        self.motor.is_powered()
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    pub fn take_fault(&mut self) -> Option<MachineError> {
        self.fault.take()
    }

    pub fn switch_pressed(&self) -> Option<bool> {
        self.settings.switch_pin.map(|pin| self.pins.read(pin) == self.settings.switch_normally_closed)
    }

    pub fn set_backlash(&mut self, mm: f64) {
        self.half_play = self.steps(mm / 2.0);
        self.carriage = self.rotor - self.heading * self.half_play;
    }

    pub fn start_move(&mut self, mm: f64, now: Duration) {
        self.record(now);
        self.begin(Task::Travel, self.steps(mm), self.settings.max_rate, now);
    }

    pub fn start_jog(&mut self, mm: f64, now: Duration) {
        self.begin(Task::Jog, self.goal_after(self.steps(mm)), self.settings.start_rate, now);
    }

    pub fn start_homing(&mut self, now: Duration) {
        self.trail.clear();
        let first = self.switch_pressed().map_or(Leg::Ram, |pressed| if pressed { Leg::Leave } else { Leg::Seek });
        self.begin_leg(first, now);
    }

    /// Brakes along the ramp.
    pub fn halt(&mut self) {
        self.task = if self.task == Task::Travel { Task::Travel } else { Task::Jog };
        self.goal = self.goal_after(self.heading * self.rung.unwrap_or(0));
    }

    /// Makes no further step.
    pub fn stop_dead(&mut self) {
        (self.due, self.rung) = (None, None);
    }

    pub fn power_off(&mut self) {
        self.stop_dead();
        self.pulse_ends = None;
        self.motor.power_off();
    }

    pub fn play(&mut self, now: Duration) -> Option<Duration> {
        if self.pulse_ends.take_if(|ends| *ends <= now).is_some() {
            self.motor.end_pulse();
            // The low time between two pulses has the same least length as a pulse.
            self.due = self.due.map(|due| due.max(now + STEP_PULSE));
        }
        while let Some(due) = self.due.filter(|&due| due <= now && self.pulse_ends.is_none()) {
            self.advance(due, now);
        }
        self.pulse_ends.or(self.due)
    }

    fn steps(&self, mm: f64) -> i64 {
        (mm * self.settings.steps_per_mm).round() as i64
    }

    /// Where the carriage will be once the rotor has turned so many steps.
    fn goal_after(&self, steps: i64) -> i64 {
        self.carriage.clamp(self.rotor + steps - self.half_play, self.rotor + steps + self.half_play)
    }

    fn begin(&mut self, task: Task, goal: i64, top_rate: f64, now: Duration) {
        (self.task, self.goal, self.steady) = (task, goal, 0);
        self.ramp = Ramp::new(&self.settings, top_rate);
        if !self.motor.is_powered() {
            self.motor.power_on();
            self.due = Some(now + POWER_UP);
        }
        self.due = self.due.or(Some(now));
    }

    fn begin_leg(&mut self, leg: Leg, now: Duration) {
        self.rung = None;
        let steps = self.steps(leg.distance_mm(&self.settings));
        if leg == Leg::PullOff {
            self.rotor = -steps;
            self.carriage = self.rotor + self.half_play;
        }
        self.begin(Task::Home(leg), self.goal_after(steps), leg.rate(&self.settings), now);
    }

    /// Does the one thing that is due: ends the task or a leg of it, turns round, or steps.
    fn advance(&mut self, due: Duration, now: Duration) {
        if now - due > STALLING_DELAY {
            self.rung = None;
        }
        let wanted = (self.goal - self.carriage).signum();
        let slow = self.rung.is_none_or(|rung| rung == 0);
        if self.switch_ends_task(if slow { wanted } else { self.heading }) {
            self.finish(true, now);
        } else if slow && wanted == 0 {
            self.finish(false, now);
        } else if slow && wanted != self.heading {
            (self.heading, self.rung) = (wanted, None);
            self.motor.face(wanted > 0);
            self.due = Some((self.last_step + TURN_ROUND).max(now + STEP_PULSE));
        } else {
            self.step(due, now);
        }
    }

    fn switch_ends_task(&mut self, direction: i64) -> bool {
        let awaited = match self.task {
            Task::Home(leg) => leg.until_pressed(),
            Task::Travel | Task::Jog => (direction < 0).then_some(true),
        };
        self.steady = if awaited.is_some() && awaited == self.switch_pressed() { self.steady + 1 } else { 0 };
        self.steady >= STEADY_READINGS
    }

    fn step(&mut self, due: Duration, now: Duration) {
        self.pulse_ends = self.motor.step().then_some(now + STEP_PULSE);
        self.carriage = self.goal_after(self.heading);
        self.rotor += self.heading;
        let ahead = (self.goal - self.carriage) * self.heading;
        let to_go = if ahead > 0 { (self.goal - self.rotor) * self.heading + self.half_play } else { 0 };
        let rung = self.ramp.next_rung(self.rung, to_go);
        let interval = self.ramp.interval(rung);
        (self.rung, self.last_step) = (Some(rung), now);
        self.due = Some((due + interval).max(now + interval - interval / CATCH_UP_PARTS));
        if self.trail.latest().is_some_and(|latest| now >= latest + TRAIL_PERIOD) {
            self.record(now);
        }
    }

    fn finish(&mut self, at_switch: bool, now: Duration) {
        let axis = self.name;
        self.stop_dead();
        self.record(now);
        match self.task {
            Task::Travel if at_switch => self.fault = Some(MachineError::HitSwitch { axis }),
            Task::Travel | Task::Jog => {}
            Task::Home(leg) => match (leg.until_pressed().filter(|_| !at_switch), leg.next()) {
                (Some(true), _) => self.fault = Some(MachineError::SwitchNeverReached { axis }),
                (Some(false), _) => self.fault = Some(MachineError::SwitchStuck { axis }),
                (None, Some(next)) => self.begin_leg(next, now),
                (None, None) => self.trail.record(now, self.position_mm()),
            },
        }
    }

    /// Extends the trail, which only homing begins.
    fn record(&mut self, now: Duration) {
        if self.trail.latest().is_some() {
            self.trail.record(now, self.position_mm());
        }
    }
}

impl AxisSettings {
    /// How long a move of `mm` takes from rest to rest.
    pub(crate) fn travel_time(&self, mm: f64) -> Duration {
        Ramp::new(self, self.max_rate).time(mm.abs() * self.steps_per_mm)
    }
}
