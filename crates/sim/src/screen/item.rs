//! The things that a screen is made of.

use std::sync::Arc;

use geometry::{Page, Point};
use rig::{Mark, Pattern};

use super::pen::{Pen, Rgb, Rgba, faded, solid};
use super::{Area, Cell, SCREEN_MM, Spot, TubeLook, lettering, tube};
use crate::Skin;

/// The height of the browser's controls above the page.
pub const TOOLBAR_MM: f32 = 15.0;
/// CSS pixels in a millimetre, as on most iPads.
pub const PAGE_PIXELS_PER_MM: f32 = 5.2;
const WHITE: Rgb = [255; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Menu,
    Restart,
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Backdrop(Skin),
    Tube(TubeLook),
    Ball { skin: Skin, cell: Cell, centre: Spot, radius: f32 },
    Panel { area: Area, radius: f32, colour: Rgba },
    Words { text: String, centre: Spot, height: f32, colour: Rgb },
    Button { area: Area, icon: Icon, colour: Rgb },
    Banner(Area),
    Advert,
    Browser(Arc<Pattern>),
}

impl Item {
    pub fn words(text: impl Into<String>, centre: Spot, height: f32, colour: Rgb) -> Self {
        Self::Words { text: text.into(), centre, height, colour }
    }

    pub(super) fn bounds(&self) -> Area {
        match self {
            Self::Backdrop(_) | Self::Advert | Self::Browser(_) => Area::SCREEN,
            Self::Tube(tube) => tube.bounds(),
            Self::Ball { centre, radius, .. } => Area::around(*centre, [2.0 * radius; 2]),
            Self::Panel { area, .. } | Self::Button { area, .. } | Self::Banner(area) => *area,
            Self::Words { text, centre, height, .. } => {
                Area::around(*centre, [text.len() as f32 * lettering::ADVANCE * height, 1.3 * height])
            }
        }
    }

    pub(super) fn draw(&self, pen: &mut Pen) {
        match self {
            Self::Backdrop(skin) => skin.draw_backdrop(pen),
            Self::Tube(tube) => tube.draw(pen),
            Self::Ball { skin, cell, centre, radius } => tube::draw_ball(pen, *skin, *cell, *centre, *radius),
            Self::Panel { area, radius, colour } => pen.block(*area, *radius, *colour),
            Self::Words { text, centre, height, colour } => lettering::write(pen, text, *centre, *height, *colour),
            Self::Button { area, icon, colour } => {
                pen.block(*area, 3.6, solid(*colour));
                draw_icon(&mut pen.moved(area.centre(), 0.0), *icon);
            }
            Self::Banner(area) => draw_banner(pen, *area),
            Self::Advert => draw_advert(pen),
            Self::Browser(pattern) => draw_browser(pen, pattern),
        }
    }
}

fn draw_icon(pen: &mut Pen, icon: Icon) {
    let mut line = |spots: &[Spot]| pen.line(spots, 1.1, solid(WHITE));
    match icon {
        Icon::Menu => [-2.6, 0.0, 2.6].into_iter().for_each(|y| line(&[[-3.2, y], [3.2, y]])),
        Icon::Close => [-2.6, 2.6].into_iter().for_each(|y| line(&[[-2.6, y], [2.6, -y]])),
        Icon::Restart => {
            let arc = (0..=20).map(|step| (0.45 + 0.26 * step as f32).sin_cos());
            line(&arc.map(|(sin, cos)| [3.2 * cos, 3.2 * sin]).collect::<Vec<_>>());
            line(&[[3.1, -3.8], [3.1, -1.3], [0.7, -1.3]]);
        }
    }
}

fn draw_banner(pen: &mut Pen, area: Area) {
    let [x, y] = area.centre();
    pen.gradient(area, [[250, 236, 200], [244, 200, 140]]);
    for colour in 0..4 {
        let sweet = Area::around([area.min[0] + 9.0 + 11.0 * f32::from(colour), y], [8.0, 9.0]);
        pen.block(sweet, 2.0, solid(Skin::Midnight.liquid(colour * 2 + 1)));
    }
    lettering::write(pen, "PLAY NOW", [x + 24.0, y], 6.0, [150, 40, 30]);
}

fn draw_advert(pen: &mut Pen) {
    pen.gradient(Area::SCREEN, [[255, 150, 60], [190, 30, 110]]);
    for index in 0..12_u8 {
        let centre = [33.0 + 28.0 * f32::from(index % 4), 66.0 + 26.0 * f32::from(index / 4)];
        pen.disc(centre, 11.5, faded(WHITE, 210));
        tube::draw_ball(pen, Skin::Midnight, Cell::Colour(index * 5 % 7), centre, 10.0);
    }
    pen.block(Area::around([75.0, 162.0], [96.0, 24.0]), 12.0, solid([30, 110, 230]));
    lettering::write(pen, "INSTALL", [75.0, 162.0], 10.0, WHITE);
}

fn draw_browser(pen: &mut Pen, pattern: &Pattern) {
    let spot = |at: Point<Page>| [at.x as f32 / PAGE_PIXELS_PER_MM, at.y as f32 / PAGE_PIXELS_PER_MM + TOOLBAR_MM];
    pen.block(Area::SCREEN, 0.0, solid(pattern.ground));
    for mark in &pattern.marks {
        match *mark {
            Mark::Disc { centre, radius, colour } => {
                pen.disc(spot(centre), radius as f32 / PAGE_PIXELS_PER_MM, solid(colour));
            }
            Mark::Block { min, max, colour } => pen.block(Area { min: spot(min), max: spot(max) }, 0.0, solid(colour)),
        }
    }
    let (middle, control) = (TOOLBAR_MM * 0.6, solid([20, 110, 240]));
    pen.block(Area { min: [0.0; 2], max: [SCREEN_MM[0], TOOLBAR_MM] }, 0.0, solid([232, 232, 236]));
    pen.block(Area::around([75.0, middle], [80.0, 7.0]), 2.0, solid([206, 206, 212]));
    lettering::write(pen, "192 168 1 20", [75.0, middle], 2.6, [50; 3]);
    pen.line(&[[11.0, middle - 2.0], [9.0, middle], [11.0, middle + 2.0]], 0.6, control);
    pen.line(&[[19.0, middle - 2.0], [21.0, middle], [19.0, middle + 2.0]], 0.6, control);
    pen.line(&[[136.0, middle], [140.0, middle]], 0.6, control);
    pen.line(&[[138.0, middle - 2.0], [138.0, middle + 2.0]], 0.6, control);
}
