//! A third stepper that lowers the tip. Its home is the top, and its whole travel is the stroke.

use std::sync::Arc;
use std::time::Duration;

use super::axis::Axis;
use super::{PinStylus, Timed};
use crate::{AxisSettings, MachineError, Pins, StylusState};

/// Taps come in pairs, so the coils stay on a little after each.
const IDLE_RELEASE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unknown,
    /// Homing, or returning to the top.
    Rising,
    Up {
        release_at: Option<Duration>,
    },
    Lowering {
        hold: Option<Duration>,
    },
    Down {
        until: Option<Duration>,
    },
}

pub struct StepperStylus {
    axis: Axis,
    phase: Phase,
    release_at_once: bool,
    fault: Option<MachineError>,
}

impl StepperStylus {
    pub fn new(settings: &AxisSettings, pins: &Arc<dyn Pins>) -> Self {
        Self { axis: Axis::new("stylus", settings, pins), phase: Phase::Unknown, release_at_once: false, fault: None }
    }

    fn raise(&mut self, now: Duration) {
        match self.phase {
            Phase::Up { .. } | Phase::Rising => return,
            Phase::Unknown => self.axis.start_homing(now),
            Phase::Lowering { .. } | Phase::Down { .. } => self.axis.start_move(0.0, now),
        }
        self.phase = Phase::Rising;
    }
}

impl Timed for StepperStylus {
    fn play(&mut self, now: Duration) -> Option<Duration> {
        loop {
            if let Some(next) = self.axis.play(now) {
                return Some(next);
            }
            if let Some(fault) = self.axis.take_fault() {
                self.axis.power_off();
                (self.fault, self.phase) = (Some(fault), Phase::Unknown);
            }
            match self.phase {
                Phase::Rising => self.phase = Phase::Up { release_at: Some(now + IDLE_RELEASE) },
                Phase::Lowering { hold } => self.phase = Phase::Down { until: hold.map(|hold| now + hold) },
                Phase::Down { until: Some(until) } if until <= now => self.raise(now),
                Phase::Up { release_at: Some(due) } if due <= now || self.release_at_once => {
                    self.axis.power_off();
                    self.phase = Phase::Up { release_at: None };
                }
                Phase::Up { release_at: due } | Phase::Down { until: due } => return due,
                Phase::Unknown => return None,
            }
        }
    }
}

impl PinStylus for StepperStylus {
    fn start_press(&mut self, hold: Option<Duration>, now: Duration) -> Result<(), MachineError> {
        match self.phase {
            Phase::Unknown => return Err(MachineError::NotHomed),
            Phase::Rising => return Err(MachineError::Moving),
            _ => self.axis.start_move(self.axis.travel_mm(), now),
        }
        (self.phase, self.release_at_once) = (Phase::Lowering { hold }, false);
        Ok(())
    }

    fn start_lift(&mut self, now: Duration) {
        self.raise(now);
    }

    fn poll(&mut self) -> Result<StylusState, MachineError> {
        let state = match self.phase {
            Phase::Unknown => StylusState::Unknown,
            Phase::Up { .. } => StylusState::Up,
            Phase::Down { until: None } => StylusState::Down,
            _ => StylusState::Moving,
        };
        self.fault.take().map_or(Ok(state), Err)
    }

    fn release(&mut self, now: Duration) {
        self.release_at_once = true;
        self.raise(now);
        self.play(now);
    }
}
