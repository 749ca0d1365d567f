//! A servo or a solenoid: it is told up or down, and is trusted to get there in a set time.

use std::sync::Arc;
use std::time::Duration;

use super::{PinStylus, Timed};
use crate::{MachineError, Pins, Pwm, StylusState};

/// A servo keeps its pulse this long after it should be up: it may have started from anywhere, or be a slow clone.
const SERVO_GRACE: Duration = Duration::from_millis(300);

pub enum Actuator {
    Servo { pwm: Arc<dyn Pwm>, up: Duration, down: Duration },
    Solenoid { pins: Arc<dyn Pins>, pin: u8, longest_on: Duration },
}

#[derive(Clone, Copy)]
enum Phase {
    Unknown,
    Up,
    /// A solenoid rests for as long as it was on, so that it is never on for more than half the time.
    Cooling {
        until: Duration,
        hold: Option<Duration>,
    },
    Lowering {
        until: Duration,
        hold: Option<Duration>,
    },
    Down {
        until: Option<Duration>,
        tapping: bool,
    },
    Rising {
        until: Duration,
    },
    /// Up, with the power about to be cut.
    Releasing {
        until: Duration,
    },
}

pub struct TimedStylus {
    actuator: Actuator,
    travel: Duration,
    phase: Phase,
    powered: bool,
    on_since: Option<Duration>,
    cool_at: Duration,
    fault: Option<MachineError>,
}

impl TimedStylus {
    pub fn new(actuator: Actuator, travel: Duration) -> Self {
        let phase = Phase::Unknown;
        Self { actuator, travel, phase, powered: false, on_since: None, cool_at: Duration::ZERO, fault: None }
    }

    fn drive(&mut self, lowered: bool, now: Duration) {
        self.powered = true;
        match &self.actuator {
            Actuator::Servo { pwm, up, down } => {
                self.fault = pwm.set_pulse(Some(if lowered { *down } else { *up })).err().or(self.fault.take());
            }
            Actuator::Solenoid { pins, pin, .. } => {
                pins.write(*pin, lowered);
                if lowered {
                    self.on_since.get_or_insert(now);
                } else if let Some(since) = self.on_since.take() {
                    self.cool_at = now + now.saturating_sub(since);
                }
            }
        }
    }

    fn grace(&self) -> Duration {
        if matches!(self.actuator, Actuator::Servo { .. }) { SERVO_GRACE } else { Duration::ZERO }
    }

    /// The longest time at the bottom of the stroke.
    fn longest_hold(&self) -> Option<Duration> {
        match self.actuator {
            Actuator::Servo { .. } => None,
            Actuator::Solenoid { longest_on, .. } => Some(longest_on.saturating_sub(self.travel)),
        }
    }

    fn due(&self) -> Option<Duration> {
        match self.phase {
            Phase::Unknown | Phase::Up => None,
            Phase::Down { until, .. } => until,
            Phase::Cooling { until, .. }
            | Phase::Lowering { until, .. }
            | Phase::Rising { until }
            | Phase::Releasing { until } => Some(until),
        }
    }

    fn next_phase(&mut self, now: Duration) -> Phase {
        match self.phase {
            Phase::Cooling { hold, .. } => {
                self.drive(true, now);
                Phase::Lowering { until: now + self.travel, hold }
            }
            Phase::Lowering { hold, until } => {
                Phase::Down { until: hold.or(self.longest_hold()).map(|hold| until + hold), tapping: hold.is_some() }
            }
            Phase::Down { .. } => {
                self.drive(false, now);
                Phase::Rising { until: now + self.travel }
            }
            Phase::Releasing { .. } => {
                if let Actuator::Servo { pwm, .. } = &self.actuator {
                    self.fault = pwm.set_pulse(None).err().or(self.fault.take());
                }
                self.powered = false;
                Phase::Up
            }
            Phase::Rising { .. } | Phase::Up => Phase::Up,
            Phase::Unknown => Phase::Unknown,
        }
    }

    /// Commands the tip up, and says when it will be there.
    fn raise(&mut self, now: Duration) -> Duration {
        self.drive(false, now);
        match self.phase {
            Phase::Up | Phase::Cooling { .. } => now,
            Phase::Rising { until } => until,
            Phase::Releasing { until } => until.saturating_sub(self.grace()),
            Phase::Unknown => now + self.travel + self.grace(),
            Phase::Lowering { .. } | Phase::Down { .. } => now + self.travel,
        }
    }
}

impl Timed for TimedStylus {
    fn play(&mut self, now: Duration) -> Option<Duration> {
        while self.due().is_some_and(|due| due <= now) {
            self.phase = self.next_phase(now);
        }
        self.due()
    }
}

impl PinStylus for TimedStylus {
    fn start_press(&mut self, hold: Option<Duration>, now: Duration) -> Result<(), MachineError> {
        if let Some(most) = self.longest_hold().filter(|&most| hold > Some(most)) {
            return Err(MachineError::HoldTooLong { most_ms: most.as_millis() });
        }
        // Pressing again must not stretch a solenoid's time on.
        if self.on_since.is_some() {
            self.drive(false, now);
        }
        self.phase = Phase::Cooling { until: self.cool_at, hold };
        self.play(now);
        Ok(())
    }

    fn start_lift(&mut self, now: Duration) {
        if !(self.powered && matches!(self.phase, Phase::Up)) {
            self.phase = Phase::Rising { until: self.raise(now) };
            self.play(now);
        }
    }

    fn poll(&mut self) -> Result<StylusState, MachineError> {
        if let Some(fault) = self.fault.take() {
            self.phase = Phase::Unknown;
            return Err(fault);
        }
        Ok(match self.phase {
            Phase::Unknown => StylusState::Unknown,
            Phase::Up => StylusState::Up,
            Phase::Down { tapping: false, .. } => StylusState::Down,
            _ => StylusState::Moving,
        })
    }

    fn release(&mut self, now: Duration) {
        let until = match self.phase {
            Phase::Up if !self.powered => return,
            Phase::Releasing { .. } => return,
            Phase::Up => now,
            Phase::Unknown => self.raise(now),
            _ => self.raise(now) + self.grace(),
        };
        self.phase = Phase::Releasing { until };
        self.play(now);
    }
}
