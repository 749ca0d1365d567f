//! Two steppers that move at once, each on its own ramp.

use std::sync::Arc;
use std::time::Duration;

use geometry::{Bed, Point, Rect};

use super::axis::Axis;
use super::{Board, Timed, sooner};
use crate::{Gantry, MachineError, Motion, Pins, StepperSettings, lock};

/// The motors are powered and released together, because their drivers may share an enable pin.
pub struct StepperGantry {
    axes: [Axis; 2],
    idle_release: Duration,
    /// When to cut the power, once both axes are at rest.
    release_at: Option<Duration>,
    release_at_once: bool,
}

impl StepperGantry {
    pub fn new(settings: &StepperSettings, pins: &Arc<dyn Pins>) -> Self {
        Self {
            axes: [Axis::new("x", &settings.x, pins), Axis::new("y", &settings.y, pins)],
            idle_release: Duration::from_millis(settings.idle_release_ms.into()),
            release_at: None,
            release_at_once: false,
        }
    }

    fn is_moving(&self) -> bool {
        self.axes.iter().any(Axis::is_moving)
    }

    fn power_off(&mut self) {
        self.axes.iter_mut().for_each(Axis::power_off);
    }
}

impl Timed for StepperGantry {
    fn play(&mut self, now: Duration) -> Option<Duration> {
        let next = sooner(self.axes[0].play(now), self.axes[1].play(now));
        if !self.axes.iter().any(Axis::is_powered) {
            return None;
        }
        let faulty = self.axes.iter().any(Axis::has_fault);
        if next.is_some() && !faulty {
            return next;
        }
        let release_at = *self.release_at.get_or_insert(now + self.idle_release);
        if faulty || self.release_at_once || release_at <= now {
            self.power_off();
            return None;
        }
        Some(release_at)
    }
}

impl Board<StepperGantry> {
    fn start(&self, mm: Point<Bed>, start: impl Fn(&mut Axis, f64, Duration)) -> Result<(), MachineError> {
        self.change(|parts, now| {
            (parts.gantry.release_at, parts.gantry.release_at_once) = (None, false);
            for (axis, mm) in parts.gantry.axes.iter_mut().zip([mm.x, mm.y]) {
                start(axis, mm, now);
            }
        });
        Ok(())
    }
}

impl Gantry for Board<StepperGantry> {
    fn limits(&self) -> Rect<Bed> {
        Rect { min: Point::default(), max: lock(&self.parts).gantry.axes.each_ref().map(Axis::travel_mm).into() }
    }

    fn start_homing(&self) -> Result<(), MachineError> {
        self.start(Point::default(), |axis, _, now| axis.start_homing(now))
    }

    fn start_move(&self, target: Point<Bed>) -> Result<(), MachineError> {
        self.start(target, Axis::start_move)
    }

    fn start_jog(&self, offset: Point<Bed>) -> Result<(), MachineError> {
        self.start(offset, Axis::start_jog)
    }

    fn poll(&self) -> Result<Motion, MachineError> {
        let gantry = &mut lock(&self.parts).gantry;
        let [x, y] = gantry.axes.each_mut().map(Axis::take_fault);
        let position = gantry.axes.each_ref().map(Axis::position_mm).into();
        x.or(y).map_or(Ok(Motion { position, moving: gantry.is_moving() }), Err)
    }

    fn halt(&self) {
        self.change(|parts, _| parts.gantry.axes.iter_mut().for_each(Axis::halt));
    }

    fn position_at(&self, moment: Duration) -> Option<Point<Bed>> {
        let [x, y] = &lock(&self.parts).gantry.axes;
        Some(Point::new(x.position_at(moment)?, y.position_at(moment)?))
    }

    fn travel_time(&self, from: Point<Bed>, to: Point<Bed>) -> Duration {
        let [x, y] = &lock(&self.parts).gantry.axes;
        x.travel_time(to.x - from.x).max(y.travel_time(to.y - from.y))
    }

    fn set_backlash(&self, mm: [f64; 2]) {
        lock(&self.parts).gantry.axes.iter_mut().zip(mm).for_each(|(axis, mm)| axis.set_backlash(mm));
    }

    fn switches(&self) -> [Option<bool>; 2] {
        lock(&self.parts).gantry.axes.each_ref().map(Axis::switch_pressed)
    }

    fn release(&self) {
        self.change(|parts, now| {
            parts.gantry.release_at_once = true;
            if !parts.gantry.is_moving() {
                parts.gantry.play(now);
            }
        });
    }

    fn stop(&self) {
        self.change(|parts, _| parts.gantry.power_off());
    }
}
