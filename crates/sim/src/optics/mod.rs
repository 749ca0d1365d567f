//! From the state of the world to a camera frame.
//!
//! Each stage keeps its result and redoes only what changed, but a frame never depends on which were drawn before it.

mod lens;
mod light;
mod obstacles;
mod sensor;
mod sight;
mod still;

use geometry::Point;
use image::RgbImage;
pub use lens::Lens;
pub use light::Light;
pub use obstacles::{Hand, Obstacle};
use sensor::Sensor;
use sight::Sight;
use still::Still;

use crate::placement::Placement;
use crate::screen::{Area, Item, Screen};
use crate::{Setup, Table};

/// All that the camera could see at one moment.
#[derive(Clone, Debug)]
pub struct Scene {
    pub lens: Lens,
    pub light: Light,
    pub placement: Placement,
    pub screen: Vec<Item>,
    pub tip: Point<Table>,
    pub tip_height: f64,
    /// 1 if the beam runs towards greater y as it leaves home, or else -1.
    pub away_from_home: f64,
    pub hand: Option<Hand>,
}

pub struct Renderer {
    sight: Sight,
    screen: Screen,
    still: Option<Still>,
    sensor: Sensor,
    sharp: Vec<[u8; 3]>,
}

impl Renderer {
    pub fn new(setup: &Setup, lens: Lens) -> Self {
        let sensor = Sensor::new(setup, lens.size[0]);
        Self { sight: Sight::new(lens), screen: Screen::new(), still: None, sensor, sharp: Vec::new() }
    }

    pub fn render(&mut self, scene: &Scene, number: u64) -> RgbImage {
        if self.sight.lens != scene.lens {
            (self.sight, self.still) = (Sight::new(scene.lens), None);
        }
        self.still.take_if(|still| still.placement != scene.placement || still.light != scene.light);
        let mut changed = self.screen.show(&scene.screen);
        let still = self.still.get_or_insert_with(|| {
            changed = vec![Area::SCREEN];
            Still::new(&self.sight, scene.placement, scene.light)
        });
        still.refresh(&self.sight, &self.screen, &changed);

        self.sharp.clone_from(&still.pixels);
        for obstacle in Obstacle::all(scene) {
            obstacle.draw(&self.sight, &still.tone, &mut self.sharp);
        }
        let [width, height] = scene.lens.size;
        let levels = self.sensor.expose(self.sharp.as_flattened_mut(), width, number);
        RgbImage::from_raw(width as u32, height as u32, levels).expect("the sensor keeps the picture's size")
    }
}
