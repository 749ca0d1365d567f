//! Made-up tube games, drawn and photographed from a seed, to test the reader on.
//!
//! A seed fixes the level, the look and the camera. Their fields are public, so a test can change one and keep the rest.

mod backdrop;
mod camera;
mod dice;
mod level;
mod look;
mod paint;
mod screen;
mod style;
mod tube;

use geometry::{Picture, Point};
use image::RgbImage;
use puzzle::Board;

pub use camera::{Camera, as_jpeg};
use dice::Dice;
pub use level::Level;
pub use look::{Look, Shape};
pub use style::Style;

/// Everything that decides a picture.
#[derive(Clone, Debug)]
pub struct Skin {
    /// The position.
    pub level: Level,
    /// How the game draws it.
    pub look: Look,
    /// None for a screenshot.
    pub camera: Option<Camera>,
    /// Whether a dialog dims the board.
    pub dialog: bool,
    seed: u64,
}

/// A picture and the truth about it.
#[derive(Clone, Debug)]
pub struct Shot {
    /// The pixels.
    pub picture: RgbImage,
    /// The board as a player sees it.
    pub board: Board,
    /// The middle of each place in each tube at rest, bottom first.
    pub slots: Vec<Vec<Point<Picture>>>,
    /// The width of a tube in the picture, in pixels.
    pub tube_width: f64,
}

impl Skin {
    /// The game that belongs to a seed.
    pub fn seeded(seed: u64) -> Self {
        Self::styled(seed, Style::random(&mut Dice::new(seed.rotate_left(32) ^ 1)))
    }

    /// The game that belongs to a seed, in a chosen style or in none.
    pub fn styled(seed: u64, style: Option<Style>) -> Self {
        let mut dice = Dice::new(seed);
        let level = Level::random(&mut dice);
        let look = Look::random(&mut dice, &level);
        let camera = dice.chance(0.45).then(|| Camera::random(&mut dice));
        let mut skin = Self { level, look, camera, dialog: false, seed };
        style.into_iter().for_each(|style| style.apply(&mut skin, &mut dice));
        skin
    }

    /// The same game with the unevenness of real artwork, so that what is fitted to these pictures expects it: a sheen
    /// on the glass, mottled cells, tinted masks, two colours that are close, one that is near the backdrop's, and
    /// two that only their symbols tell apart.
    pub fn roughened(mut self) -> Self {
        let (look, mut dice) = (&mut self.look, Dice::new(self.seed.rotate_left(16)));
        (look.sheen, look.mottle) = (dice.maybe(0.6, 0.03, 0.16), dice.maybe(0.6, 1.0, 9.0));
        look.mask[2] = look.mask[2].saturating_add(dice.maybe(0.5, 5.0, 30.0) as u8);
        if dice.chance(0.3) && look.style != Some(Style::Pictures) {
            let share = dice.between(0.2, 0.45);
            let [first, second] = [look.palette[0], look.palette[2]].map(|srgb| srgb.map(f32::from));
            look.palette[2] =
                [0, 1, 2].map(|channel| (second[channel] + share * (first[channel] - second[channel])) as u8);
        }
        if dice.chance(0.4) && look.style.is_none() {
            let share = dice.between(0.12, 0.4);
            let [ground, own] = [look.ground[0], look.palette[1]].map(|srgb| srgb.map(f32::from));
            look.palette[1] =
                [0, 1, 2].map(|channel| (ground[channel] + share * (own[channel] - ground[channel])) as u8);
        }
        if look.symbols && dice.chance(0.5) {
            look.palette[2] = look.palette[0].map(|level| (f32::from(level) + dice.between(-8.0, 8.0)) as u8);
        }
        self
    }

    /// Its style, if it has one.
    pub fn style(&self) -> Option<Style> {
        self.look.style
    }

    /// Draws it, and photographs it if there is a camera.
    pub fn shoot(&self) -> Shot {
        let mut dice = Dice::new(!self.seed);
        let shot = screen::draw(self, &mut dice);
        match &self.camera {
            Some(camera) => camera.photograph(&shot, &mut dice),
            None => shot,
        }
    }
}

impl Shot {
    /// Whether `board` is this one, whatever numbers its colours have.
    pub fn shows(&self, board: &Board) -> bool {
        level::renumbered(board) == level::renumbered(&self.board)
    }

    /// The first thing that `board` has wrong: `tubes`, `capacity`, `fill`, `rule` or `colours`.
    pub fn mistake_in(&self, board: &Board) -> Option<&'static str> {
        let pairs = || board.tubes.iter().zip(&self.board.tubes);
        let mistakes = [
            ("tubes", board.tubes.len() != self.board.tubes.len()),
            ("capacity", pairs().any(|(read, drawn)| read.capacity != drawn.capacity)),
            ("fill", pairs().any(|(read, drawn)| read.cells.len() != drawn.cells.len())),
            ("rule", board.rule != self.board.rule),
            ("colours", !self.shows(board)),
        ];
        mistakes.into_iter().find(|mistake| mistake.1).map(|mistake| mistake.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_picture() {
        assert_eq!(Skin::seeded(3).shoot().picture, Skin::seeded(3).shoot().picture);
        assert_ne!(Skin::seeded(3).shoot().picture, Skin::seeded(4).shoot().picture);
    }

    #[test]
    fn every_level_is_possible_and_unsorted() {
        for seed in 0..300 {
            let board = Skin::seeded(seed).level.board;
            assert!(board.validate().is_ok() && !board.is_sorted(), "seed {seed}");
        }
    }
}
