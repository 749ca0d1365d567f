//! What the tablet shows, and what it makes of a touch.

use std::sync::Arc;
use std::time::Duration;

use geometry::{Page, Point};
use rig::{Pattern, Touch};

use super::World;
use crate::game::{Game, layout};
use crate::placement::coarse;
use crate::screen::{Area, Icon, Item, PAGE_PIXELS_PER_MM, Spot, TOOLBAR_MM};
use crate::{Flaw, Hit, TrueTouch};

/// A touch that slides further than this is a drag: ten points on an iPad.
const DRAG_MM: f64 = 1.9;

pub enum Showing {
    Page { pattern: Arc<Pattern>, reports: Vec<Touch> },
    Game(Box<Game>),
}

impl Showing {
    pub fn blank_page() -> Self {
        Self::Page { pattern: Arc::new(Pattern { ground: [255; 3], marks: Vec::new() }), reports: Vec::new() }
    }

    pub fn game(&mut self) -> Option<&mut Game> {
        if let Self::Game(game) = self { Some(game) } else { None }
    }
}

pub fn page_from_screen([x, y]: Spot) -> Point<Page> {
    Point::new(f64::from(x * PAGE_PIXELS_PER_MM), f64::from((y - TOOLBAR_MM) * PAGE_PIXELS_PER_MM))
}

impl World {
    pub(super) fn screen_items(&self) -> Vec<Item> {
        match &self.showing {
            _ if self.advert_shows() => {
                vec![Item::Advert, Item::Button { area: layout::CLOSE_ADVERT, icon: Icon::Close, colour: [70, 40, 50] }]
            }
            Showing::Page { pattern, .. } => vec![Item::Browser(pattern.clone())],
            Showing::Game(game) => game.picture(self.now),
        }
    }

    fn spot_under_tip(&self) -> Spot {
        self.placement.screen_from_table()(coarse(self.mechanics.position()))
    }

    fn hit(&self, spot: Spot) -> Hit {
        match &self.showing {
            _ if !Area::SCREEN.contains(spot) => Hit::OffScreen,
            _ if self.advert_shows() && layout::CLOSE_ADVERT.contains(spot) => Hit::CloseAdvert,
            _ if self.advert_shows() => Hit::Advert,
            Showing::Page { .. } if spot[1] < TOOLBAR_MM => Hit::Toolbar,
            Showing::Page { .. } => Hit::Page(page_from_screen(spot)),
            Showing::Game(game) => game.hit(spot, self.now),
        }
    }

    /// Whether the tip is on the glass, but has not been for long enough to be felt.
    pub(super) fn awaits_feeling(&self) -> bool {
        self.touching && self.touches.last().is_some_and(|touch| touch.lasted < self.setup.least_touch)
    }

    /// Begins, follows or ends a touch.
    pub(super) fn feel(&mut self) {
        let too_short = self.awaits_feeling();
        let was_touching = std::mem::replace(&mut self.touching, self.mechanics.tip.is_down());
        let just_landed = self.touching && !was_touching;
        if just_landed {
            self.touches.push(TrueTouch {
                began: self.now,
                lasted: Duration::ZERO,
                at: self.mechanics.position(),
                hit: self.hit(self.spot_under_tip()),
                felt: false,
                dragged: false,
                blocked: self.advert_shows() || self.hand().is_some() || self.camera_is_down(),
                since_fault: self.faults.last().map(|&(fault, began)| (fault, self.now - began)),
            });
        }
        let Some(&(mut touch)) = self.touches.last().filter(|_| just_landed || was_touching) else { return };
        touch.lasted = self.now - touch.began;
        touch.dragged |= touch.at.distance(self.mechanics.position()) > DRAG_MM;
        if (too_short || just_landed) && touch.lasted >= self.setup.least_touch {
            touch.felt = touch.hit != Hit::OffScreen && !self.setup.has(Flaw::StylusUnfelt) && !self.misses_tap();
            if let (true, Hit::Page(at)) = (touch.felt, touch.hit) {
                self.report(Touch::Down(at));
            }
        }
        if !self.touching {
            self.end_touch(&touch);
        }
        self.touches.pop();
        self.touches.push(touch);
    }

    fn end_touch(&mut self, touch: &TrueTouch) {
        let felt_times = if touch.felt { 1 + usize::from(self.doubles_tap()) } else { 0 };
        for time in 0..felt_times {
            match touch.hit {
                Hit::Page(at) => {
                    if time > 0 {
                        self.report(Touch::Down(at));
                    }
                    self.report(Touch::Up(page_from_screen(self.spot_under_tip())));
                }
                _ if touch.dragged => {}
                Hit::CloseAdvert => self.close_advert(),
                Hit::Advert => {}
                hit => self.showing.game().into_iter().for_each(|game| game.tap(hit, self.now)),
            }
        }
        self.count_touch();
    }

    fn report(&mut self, touch: Touch) {
        if let Showing::Page { reports, .. } = &mut self.showing {
            reports.push(touch);
        }
    }
}
