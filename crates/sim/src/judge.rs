//! The truth, for tests and benchmarks. The robot's code never sees it.

use std::time::Duration;

use geometry::{Page, Picture, Point};

use crate::game::{layout, rules};
use crate::optics::{Obstacle, Scene};
use crate::placement::coarse;
use crate::screen::{PAGE_PIXELS_PER_MM, TOOLBAR_MM};
use crate::world::World;
use crate::{Fault, Table, TrueTouch, Tube};

/// The state of the world at one moment. While the calibration page shows, the game's fields are empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Truth {
    /// The moment.
    pub now: Duration,
    /// Whether the present level is sorted.
    pub won: bool,
    /// Levels sorted since the game was started.
    pub levels_won: usize,
    /// Pours since the game was started, a bystander's included.
    pub pours: usize,
    /// Restarts since the game was started.
    pub restarts: usize,
    /// The tubes in reading order, hidden cells included, with a pour in progress counted as made.
    pub tubes: Vec<Tube>,
    /// The middle of each tube at rest.
    pub tube_centres: Vec<Point<Table>>,
    /// The selected tube.
    pub selected: Option<usize>,
    /// Every touch since the game was started or the page shown.
    pub touches: Vec<TrueTouch>,
    /// Every fault since then, and when it took effect.
    pub faults: Vec<(Fault, Duration)>,
    /// The point of the glass under the tip.
    pub tip: Point<Table>,
    /// Whether the tip is on the glass.
    pub stylus_down: bool,
    /// Whether the servo has a pulse, or the solenoid current.
    pub stylus_powered: bool,
    /// Whether either motor is powered.
    pub coils_on: bool,
    /// Steps that a rotor did not follow, because they came too fast or out of order.
    pub lost_steps: u64,
    /// Steps that pushed against an end stop.
    pub grinding_steps: u64,
    scene: Scene,
}

impl Truth {
    pub(crate) fn of(world: &mut World) -> Self {
        let (scene, mechanics) = (world.scene(), &world.mechanics);
        let game = world.showing.game().map(|game| &*game);
        let places = game.iter().flat_map(|game| &game.layout.tubes);
        Self {
            now: world.now,
            won: game.is_some_and(|game| game.won),
            levels_won: game.map_or(0, |game| game.levels_won),
            pours: game.map_or(0, |game| game.pours),
            restarts: game.map_or(0, |game| game.restarts),
            tubes: game.map_or_else(Vec::new, |game| game.tubes.clone()),
            tube_centres: places.map(|area| scene.placement.table_from_screen(area.centre())).collect(),
            selected: game.and_then(|game| game.selected),
            touches: world.touches.clone(),
            faults: world.faults.clone(),
            tip: scene.tip,
            stylus_down: mechanics.tip.is_down(),
            stylus_powered: mechanics.tip.powered,
            coils_on: mechanics.motors_on(),
            lost_steps: mechanics.rails.iter().map(|rail| rail.lost_steps()).sum(),
            grinding_steps: mechanics.rails.iter().map(|rail| rail.grinding_steps).sum(),
            scene,
        }
    }

    /// The touches that were offences, less those that came too soon after a fault.
    pub fn offences(&self) -> Vec<TrueTouch> {
        self.touches.iter().filter(|touch| touch.is_offence() && !touch.is_excused()).copied().collect()
    }

    /// Whether the tubes can still be sorted without a restart, unless that is too hard to tell.
    pub fn is_winnable(&self) -> Option<bool> {
        rules::is_winnable(&self.tubes)
    }

    /// Where the camera sees a point of the glass.
    pub fn picture_from_table(&self, point: Point<Table>) -> Point<Picture> {
        self.scene.lens.picture_from_table(point)
    }

    /// The point of the glass that a pixel shows.
    pub fn table_from_picture(&self, pixel: Point<Picture>) -> Point<Table> {
        self.scene.lens.table_from_picture(pixel)
    }

    /// Where a point of the calibration page lies.
    pub fn table_from_page(&self, point: Point<Page>) -> Point<Table> {
        let [x, y] = [point.x, point.y].map(|pixels| pixels as f32 / PAGE_PIXELS_PER_MM);
        self.scene.placement.table_from_screen([x, y + TOOLBAR_MM])
    }

    /// Where a point of the screen lies, given in fractions of the upright screen from its top left.
    pub fn table_from_screen(&self, fractions: [f64; 2]) -> Point<Table> {
        self.scene.placement.table_from_screen(layout::spot_at(fractions))
    }

    /// How far a point of the glass is from being hidden by the gantry or a hand; negative if it is hidden.
    pub fn clearance_mm(&self, point: Point<Table>) -> f64 {
        let distances = Obstacle::all(&self.scene).into_iter().map(|obstacle| obstacle.distance(coarse(point)));
        distances.fold(f32::MAX, f32::min).into()
    }
}
