//! A rotor, which follows its field only as fast as its inertia allows.

use std::time::Duration;

/// In steps a second, and steps a second each second.
#[derive(Clone, Copy, Debug)]
pub struct Torque {
    start_rate: f64,
    top_rate: f64,
    acceleration: f64,
}

impl Torque {
    /// A 28BYJ-48's data sheet gives 600 and 1000 half-steps a second; this one has 5% in hand.
    pub const GEARED: Self = Self { start_rate: 630.0, top_rate: 1050.0, acceleration: 8000.0 };
    /// A NEMA 17 at quarter steps: 20 mm/s from rest, and 160 at most.
    pub const NEMA_17: Self = Self { start_rate: 400.0, top_rate: 3200.0, acceleration: 30_000.0 };
}

#[derive(Debug)]
pub struct Rotor {
    torque: Torque,
    /// In steps; for coils, half-steps from where coil A holds it.
    pub position: i64,
    /// Signed steps a second.
    rate: f64,
    last_pull: Duration,
    pub lost_steps: u64,
}

impl Rotor {
    pub fn new(torque: Torque) -> Self {
        Self { torque, position: 0, rate: 0.0, last_pull: Duration::ZERO, lost_steps: 0 }
    }

    /// How many half-steps these coils (bit 0 is A) pull the rotor. None if they cancel, or pull from behind it.
    pub fn pull_of(&self, coils: u8) -> Option<i64> {
        let on = |coil: u8| i8::from(coils >> coil & 1 == 1);
        let direction = (on(0) - on(2), on(1) - on(3));
        let compass = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        let field = compass.iter().position(|&point| point == direction)? as i64;
        Some((field - self.position + 4).rem_euclid(8) - 4).filter(|pull| pull.abs() <= 2)
    }

    /// Moves by `steps`, unless that is too sudden.
    pub fn follow(&mut self, steps: i64, now: Duration) {
        let rate = steps as f64 / now.saturating_sub(self.last_pull).as_secs_f64().max(1e-9);
        let momentum = if rate * self.rate > 0.0 { self.rate * self.rate } else { 0.0 };
        let reachable = (momentum + 2.0 * self.torque.acceleration * steps.abs() as f64).sqrt();
        if rate.abs() <= reachable.clamp(self.torque.start_rate, self.torque.top_rate) {
            (self.position, self.rate, self.last_pull) = (self.position + steps, rate, now);
        } else {
            self.stall(now);
        }
    }

    pub fn stall(&mut self, now: Duration) {
        (self.rate, self.last_pull) = (0.0, now);
        self.lost_steps += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IN_ORDER: [u8; 8] = [0b0011, 0b0010, 0b0110, 0b0100, 0b1100, 0b1000, 0b1001, 0b0001];

    /// Where 400 patterns leave the rotor.
    fn driven(patterns: [u8; 8], rate: impl Fn(f64) -> f64) -> i64 {
        let (mut rotor, mut now) = (Rotor::new(Torque::GEARED), Duration::ZERO);
        for step in 0..400 {
            now += Duration::from_secs_f64(1.0 / rate(step as f64));
            match rotor.pull_of(patterns[step % 8]) {
                Some(steps) => rotor.follow(steps, now),
                None => rotor.stall(now),
            }
        }
        rotor.position
    }

    #[test]
    fn the_top_rate_is_reached_by_a_ramp_and_not_from_rest() {
        assert_eq!(driven(IN_ORDER, |_| 600.0), 400);
        assert_eq!(driven(IN_ORDER, |step| (600.0 + 4.0 * step).min(1000.0)), 400);
        assert!(driven(IN_ORDER, |_| 1000.0).abs() < 8);
        assert!(driven(IN_ORDER, |step| 600.0 + 4.0 * step) < 130);
    }

    #[test]
    fn coils_out_of_order_go_nowhere() {
        let swapped = IN_ORDER.map(|coils| coils & 0b1001 | (coils & 0b0010) << 1 | (coils & 0b0100) >> 1);
        assert!(driven(swapped, |_| 300.0).abs() < 8);
    }
}
