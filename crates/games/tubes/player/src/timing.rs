//! How long a game takes to pour, and how soon it listens again. It is kept from level to level.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// No pour has been met that takes longer to show.
const LONGEST_POUR: Duration = Duration::from_millis(5500);
/// The guess at a pour's length until one has been seen.
const USUAL_POUR: Duration = Duration::from_secs(1);
/// Games that show a pour's result at once still ignore taps for about a second.
const LEAST_AFTER_TAP: Duration = Duration::from_millis(1100);
/// The wait after the picture has come to rest, at first and at most: timers outlast the animations that they go with.
const LOCKOUT: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(5));
/// The wait between the two taps of a pour, at first and at most.
const BETWEEN_TAPS: (Duration, Duration) = (Duration::from_millis(350), Duration::from_millis(1400));
/// The least by which a wait grows when a tap has come too soon.
const STEP: Duration = Duration::from_millis(700);
/// A wait this short is lengthened at the first lost tap. A longer one costs more, and takes two.
const CHEAP_WAIT: Duration = Duration::from_millis(1500);
/// How many taps as soon must have been taken for a lost one to be put down to the stylus.
const TAKEN_FOR_PROOF: usize = 3;
/// The chance that a game is not listening yet: at a pour's first tap, and at the next if it was not at that.
const DEAF: (f64, f64) = (0.15, 0.4);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    /// From the second tap to the picture at rest, for the latest few pours.
    pours: Vec<Duration>,
    input_lockout: Duration,
    pub between_taps: Duration,
    /// From the picture at rest to a first tap that the game took: the soonest few, in order.
    taken: Vec<Duration>,
    early_taps_lost: u32,
}

impl Default for Timing {
    fn default() -> Self {
        let (input_lockout, between_taps) = (LOCKOUT.0, BETWEEN_TAPS.0);
        Self { pours: Vec::new(), input_lockout, between_taps, taken: Vec::new(), early_taps_lost: 0 }
    }
}

impl Timing {
    /// How long a pour usually takes, once one has been seen.
    pub fn pour_time(&self) -> Option<Duration> {
        let mut pours = self.pours.clone();
        pours.sort_unstable();
        pours.get(pours.len().saturating_sub(1) / 2).copied()
    }

    /// From one pour's second tap to the next tap, for the estimate of time left.
    pub fn turnaround(&self) -> Duration {
        (self.pour_time().unwrap_or(USUAL_POUR) + self.input_lockout).max(LEAST_AFTER_TAP)
    }

    /// How long after its second tap a pour that has not been seen is given up.
    pub fn deadline(&self) -> Duration {
        self.pours.iter().max().map_or(LONGEST_POUR, |&slowest| slowest.min(LONGEST_POUR) * 3 / 2 + USUAL_POUR)
    }

    /// When the game will take a tap again.
    pub fn listens_at(&self, tapped: Duration, at_rest: Duration) -> Duration {
        (at_rest + self.input_lockout).max(tapped + LEAST_AFTER_TAP)
    }

    /// A pour that was waited out took at most that long. To learn the wait from it would lengthen the next wait.
    pub fn learn_pour(&mut self, took: Duration, was_waited_out: bool) {
        const KEPT: usize = 7;
        if was_waited_out && self.pour_time().is_some_and(|usual| took > usual) {
            return;
        }
        self.pours.insert(0, took);
        self.pours.truncate(KEPT);
    }

    /// Notes a first tap that the game took, made this long after the picture had come to rest.
    pub fn learn_taken_tap(&mut self, delay: Duration) {
        self.taken.push(delay);
        self.taken.sort_unstable();
        self.taken.truncate(TAKEN_FOR_PROOF);
    }

    fn may_be_early(&self, delay: Duration) -> bool {
        let proved = self.taken.get(TAKEN_FOR_PROOF - 1).is_some_and(|&taken| taken <= delay + LOCKOUT.0);
        !proved && delay < LOCKOUT.1
    }

    /// The chance that a tap comes too soon, made this long after a pour's picture came to rest.
    pub fn chance_deaf(&self, delay: Option<Duration>, is_first: bool) -> f64 {
        delay.filter(|&delay| self.may_be_early(delay)).map_or(0.0, |_| if is_first { DEAF.0 } else { DEAF.1 })
    }

    /// Notes a pour that did not happen, whose first tap had that delay. Gives the new wait if it has grown.
    pub fn learn_lost_pour(&mut self, delay: Option<Duration>) -> Option<Duration> {
        if self.taken.len() < TAKEN_FOR_PROOF {
            self.between_taps = (self.between_taps + BETWEEN_TAPS.0).min(BETWEEN_TAPS.1);
        }
        let delay = delay.filter(|&delay| delay < LOCKOUT.1)?;
        if !self.may_be_early(delay) {
            // The end of a pour that the gantry hid is only estimated, so the proof must be made again.
            self.taken.remove(0);
            return None;
        }
        self.early_taps_lost += 1;
        let longer = (delay + delay.clamp(STEP, 2 * STEP)).min(LOCKOUT.1);
        ((delay < CHEAP_WAIT || self.early_taps_lost > 1) && longer > self.input_lockout).then(|| {
            self.input_lockout = longer;
            longer
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_late_tap_must_be_lost_twice_to_lengthen_the_wait_and_an_early_one_once() {
        assert_eq!(Timing::default().learn_lost_pour(Some(ms(400))), Some(ms(1100)));
        let mut timing = Timing::default();
        assert_eq!(
            [9000, 2000, 2000].map(|delay| timing.learn_lost_pour(Some(ms(delay)))),
            [None, None, Some(ms(3400))]
        );
    }

    #[test]
    fn pours_that_are_waited_out_never_lengthen_the_wait() {
        let mut timing = Timing::default();
        let usual = [(4000, true), (1200, false), (1500, true), (1900, true)].map(|(took, was_waited_out)| {
            timing.learn_pour(ms(took), was_waited_out);
            timing.pour_time().unwrap()
        });
        assert_eq!(usual, [4000, 1200, 1200, 1200].map(ms));
    }

    #[test]
    fn a_game_that_has_taken_sooner_taps_is_not_waited_for() {
        let mut timing = Timing::default();
        (0..TAKEN_FOR_PROOF).for_each(|_| timing.learn_taken_tap(ms(500)));
        assert_eq!((timing.chance_deaf(Some(ms(600)), true), timing.learn_lost_pour(Some(ms(600)))), (0.0, None));
        assert_eq!(timing.learn_lost_pour(Some(ms(600))), Some(ms(1300)), "unless two are lost running");
    }
}
