//! The state of everything, and how it changes as time passes.

mod glass;
mod mischief;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use glass::{Showing, page_from_screen};
use mischief::Mischief;

use crate::mechanics::Mechanics;
use crate::optics::{Lens, Light, Scene};
use crate::placement::Placement;
use crate::{Fault, Flaw, Setup, TrueTouch};

/// The step in which a moving tip is followed, and so the error in a touch's length.
const TIP_STEP: Duration = Duration::from_millis(1);

/// What the camera caught, not yet drawn.
#[derive(Clone)]
pub struct Exposure {
    pub number: u64,
    pub arrives: Duration,
    pub scene: Arc<Scene>,
}

pub struct World {
    pub setup: Setup,
    pub now: Duration,
    pub mechanics: Mechanics,
    pub lens: Lens,
    pub placement: Placement,
    pub showing: Showing,
    pub touches: Vec<TrueTouch>,
    /// Every fault so far, and when it began.
    pub faults: Vec<(Fault, Duration)>,
    light: Light,
    random: fastrand::Rng,
    /// Whether the last of `touches` is still going on.
    touching: bool,
    mischief: Mischief,
    next_exposure: Duration,
    exposures_made: u64,
    /// The newest frame that has arrived, and those still on their way.
    exposures: VecDeque<Exposure>,
}

impl World {
    pub fn new(mut setup: Setup) -> Self {
        setup.camera.period = setup.camera.period.max(TIP_STEP);
        let mut random = fastrand::Rng::with_seed(setup.seed.wrapping_add(0x5eed));
        let light = Light::of(setup.room, &mut random);
        Self {
            now: Duration::ZERO,
            mechanics: Mechanics::new(&setup),
            lens: Lens::new(&setup.camera),
            placement: Placement::laid(&mut random, setup.tablet_turns),
            showing: Showing::blank_page(),
            touches: Vec::new(),
            faults: Vec::new(),
            light: if setup.has(Flaw::Glare) { light.dazzling() } else { light },
            random,
            touching: false,
            mischief: Mischief::default(),
            next_exposure: Duration::ZERO,
            exposures_made: 0,
            exposures: VecDeque::new(),
            setup,
        }
    }

    pub fn lay_tablet(&mut self, quarter_turns: u8) {
        self.placement = Placement::laid(&mut self.random, quarter_turns);
    }

    /// Runs to `moment`. Nobody can ask for a frame before `waking`, so those that are stale by then are not kept.
    pub fn advance(&mut self, moment: Duration, waking: Duration) {
        while self.now < moment {
            if self.now == self.next_exposure {
                self.make_mischief();
                self.expose(waking);
            }
            let mut next = moment.min(self.next_exposure);
            if self.mechanics.tip.is_moving() || self.awaits_feeling() {
                next = next.min(self.now + TIP_STEP);
            }
            self.mechanics.advance(self.now, next - self.now);
            self.now = next;
            self.feel();
        }
    }

    fn expose(&mut self, waking: Duration) {
        let (number, arrives) = (self.exposures_made, self.now + self.setup.camera.lag);
        self.exposures_made += 1;
        self.next_exposure += self.setup.camera.period;
        if arrives + self.setup.camera.period > waking && !self.camera_is_down() {
            self.exposures.push_back(Exposure { number, arrives, scene: Arc::new(self.scene()) });
        }
        while self.exposures.get(1).is_some_and(|next| next.arrives <= self.now) {
            self.exposures.pop_front();
        }
    }

    pub fn newest_frame(&self) -> Option<Exposure> {
        self.exposures.iter().rev().find(|exposure| exposure.arrives <= self.now).cloned()
    }

    /// When it is next worth looking for a frame.
    pub fn next_arrival(&self) -> Duration {
        let on_its_way = self.exposures.iter().map(|exposure| exposure.arrives).find(|&arrives| arrives > self.now);
        on_its_way.unwrap_or(self.next_exposure + self.setup.camera.lag.max(TIP_STEP))
    }

    pub fn scene(&self) -> Scene {
        Scene {
            lens: self.lens,
            light: self.light,
            placement: self.placement,
            screen: self.screen_items(),
            tip: self.mechanics.position(),
            tip_height: self.mechanics.tip.height.max(0.0),
            away_from_home: self.mechanics.directions[1],
            hand: self.hand(),
        }
    }
}
