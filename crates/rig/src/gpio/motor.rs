//! One step, as pin levels.

use std::sync::Arc;
use std::time::Duration;

use crate::{Pins, Wiring};

/// Which of the four coils are on in each half-step: A, AB, B, BC, C, CD, D, DA.
const HALF_STEPS: [u8; 8] = [0b0001, 0b0011, 0b0010, 0b0110, 0b0100, 0b1100, 0b1000, 0b1001];
/// Long enough for the A4988 (1 µs), the DRV8825 (1.9 µs) and the TMC2209.
pub const STEP_PULSE: Duration = Duration::from_micros(5);

pub struct Motor {
    pins: Arc<dyn Pins>,
    wiring: Wiring,
    reverse: bool,
    /// Kept while the coils are off, because the rotor stays where it was.
    half_step: usize,
    forward: bool,
    powered: bool,
}

impl Motor {
    pub fn new(pins: Arc<dyn Pins>, wiring: Wiring, reverse: bool) -> Self {
        let mut motor = Self { pins, wiring, reverse, half_step: 0, forward: true, powered: false };
        motor.power_off();
        motor
    }

    pub fn is_powered(&self) -> bool {
        self.powered
    }

    pub fn power_on(&mut self) {
        self.powered = true;
        match self.wiring {
            Wiring::Coils { pins } => self.write_coils(pins, HALF_STEPS[self.half_step], HALF_STEPS[self.half_step]),
            Wiring::StepDir { enable_pin, .. } => self.pins.write(enable_pin, false),
        }
    }

    pub fn power_off(&mut self) {
        self.powered = false;
        match self.wiring {
            Wiring::Coils { pins } => self.write_coils(pins, 0, 0b1111),
            Wiring::StepDir { step_pin, enable_pin, .. } => {
                self.pins.write(step_pin, false);
                self.pins.write(enable_pin, true);
            }
        }
    }

    /// Chooses the way that the next steps go: away from home, or towards it.
    pub fn face(&mut self, away: bool) {
        self.forward = away != self.reverse;
        if let Wiring::StepDir { dir_pin, .. } = self.wiring {
            self.pins.write(dir_pin, self.forward);
        }
    }

    /// Makes a step. Says whether [`Motor::end_pulse`] must follow, [`STEP_PULSE`] later.
    pub fn step(&mut self) -> bool {
        match self.wiring {
            Wiring::Coils { pins } => {
                let before = HALF_STEPS[self.half_step];
                self.half_step = (self.half_step + if self.forward { 1 } else { 7 }) % 8;
                let after = HALF_STEPS[self.half_step];
                self.write_coils(pins, after, before ^ after);
                false
            }
            Wiring::StepDir { step_pin, .. } => {
                self.pins.write(step_pin, true);
                true
            }
        }
    }

    pub fn end_pulse(&mut self) {
        if let Wiring::StepDir { step_pin, .. } = self.wiring {
            self.pins.write(step_pin, false);
        }
    }

    fn write_coils(&self, pins: [u8; 4], levels: u8, changed: u8) {
        for (coil, pin) in pins.into_iter().enumerate().filter(|(coil, _)| changed >> coil & 1 == 1) {
            self.pins.write(pin, levels >> coil & 1 == 1);
        }
    }
}
