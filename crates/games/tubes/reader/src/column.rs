//! Looking inside one tube, and at the backdrop beside it.

use vision::Edge;

use crate::layout::Layout;
use crate::matching::Found;
use crate::scene::{Scene, UNIT};
use crate::stats::{Rgb, apart, best, dominant_colour, mean_colour, median, median_colour, minus, quantile};

/// Samples each way in a cell's [`Sample::pattern`].
pub(crate) const PATTERN_SIDE: usize = 16;

/// A tube in its own frame: `out` from the axis and `up` from the foot, in the outline's pixels.
pub(crate) struct Column<'a> {
    scene: &'a Scene,
    pub tube: Found,
    /// Scene pixels for each of the outline's, upwards.
    stretch: f32,
    pub height: f32,
    /// How far from the axis there is surely nothing but contents.
    pub core: f32,
    /// The colour of each row, going up.
    pub profile: Vec<Rgb>,
    /// How far from the axis each row is clear of the glass.
    pub clear: Vec<f32>,
    /// The colour of the backdrop on the left and on the right.
    backdrop: [Vec<Rgb>; 2],
}

/// What one place in a tube looks like.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    /// The colour of most of it, and the mean of all.
    pub colour: Rgb,
    pub mean: Rgb,
    /// How much its upper and lower parts differ, in levels.
    pub unevenness: f32,
    /// How much its lower part differs from its colour.
    pub sag: f32,
    /// The contrast of a mark on its axis, in levels.
    pub ink: f32,
    /// The colours of a grid of points across it.
    pub pattern: Vec<Rgb>,
    /// The backdrop to its left and right.
    pub beside: [Rgb; 2],
    /// Its middle in the scene.
    pub at: (f32, f32),
}

/// Levels beyond which two colours are plainly unlike.
pub(crate) const UNLIKE: f32 = 45.0;

/// Whether a colour could be the lit surface of a liquid.
pub(crate) fn is_surface_of(top: Rgb, liquid: Rgb) -> bool {
    apart(top, liquid) < 2.0 * UNLIKE && minus(top, liquid).iter().all(|&more| more > -UNLIKE)
}

pub(crate) fn lightness(colour: Rgb) -> f32 {
    0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]
}

impl<'a> Column<'a> {
    pub fn new(scene: &'a Scene, layout: &Layout, tube: Found) -> Self {
        let outline = &layout.outline;
        // A cork or a glow can move one tube's top, but not its neighbours' too.
        let alike =
            std::iter::once(&tube).chain(layout.neighbours(&tube)).filter(|other| layout.is_usual(other)).take(3);
        let stretch = 1.0 + median(alike.map(|other| other.height as f32 / outline.height as f32 - 1.0));
        let height = if layout.is_usual(&tube) { outline.height as f32 } else { tube.height as f32 / stretch };
        let core = (0.72 * layout.contents_radius).min(0.38 * UNIT);
        let mut column = Self {
            scene,
            tube,
            stretch,
            height,
            core,
            profile: Vec::new(),
            clear: Vec::new(),
            backdrop: [Vec::new(), Vec::new()],
        };
        for up in 0..height as i32 {
            let wall = outline.wall_at(up, height as i32).map_or(0, |mark| mark.out) as f32;
            let narrowest =
                (up - 3..=up + 3).map(|up| outline.wall_at(up, height as i32).map_or(0, |mark| mark.out)).min();
            column.clear.push(narrowest.unwrap_or(0) as f32 - 4.0);
            let reach = core.min(wall - 3.5).max(2.0);
            column.profile.push(median_colour(
                &[-1.0, -0.7, -0.35, 0.0, 0.35, 0.7, 1.0].map(|share| column.colour(share * reach, up as f32)),
            ));
            let outside = wall.max(outline.radius as f32) + 2.0;
            let furthest = (layout.spacing / 2.0 + 1.0).min(outside + 7.0);
            for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
                let places = (outside.min(furthest - 2.0) as i32..=furthest as i32)
                    .map(|out| column.place(sign * out as f32, up as f32));
                let calm = best(places, |&(x, y)| -scene.edges.at(x.round() as i32, y.round() as i32).strength);
                column.backdrop[side].push(calm.map_or([0.0; 3], |((x, y), _)| scene.colour(x, y)));
            }
        }
        column
    }

    /// Where a point of the tube lies in the scene.
    pub fn place(&self, out: f32, up: f32) -> (f32, f32) {
        let (x, y) = self.tube.axis(up * self.stretch);
        (x + out, y)
    }

    pub fn colour(&self, out: f32, up: f32) -> Rgb {
        let (x, y) = self.place(out, up);
        self.scene.colour(x, y)
    }

    /// The edge at a point.
    pub fn edge(&self, out: f32, up: f32) -> Edge {
        let (x, y) = self.place(out, up);
        self.scene.edges.at((x + 0.5) as i32, (y + 0.5) as i32)
    }

    fn median_between(rows: &[Rgb], low: f32, high: f32) -> Rgb {
        let low = (low.round() as usize).min(rows.len() - 1);
        median_colour(&rows[low..(high.round() as usize + 1).clamp(low + 1, rows.len())])
    }

    /// The colour inside, between two heights.
    pub fn inside(&self, low: f32, high: f32) -> Rgb {
        Self::median_between(&self.profile, low, high)
    }

    /// The height at which the colour at `start` ends, going up (`step` 1) or down (-1).
    pub fn end_of_colour(&self, start: f32, step: i32) -> f32 {
        /// Levels by which a row differs from that colour once it has begun to end.
        const BEGUN: f32 = 12.0;
        let colour = self.inside((start - 1.0).max(0.0), start + 1.0);
        let differs = |up: i32| apart(self.profile[up.clamp(0, self.profile.len() as i32 - 1) as usize], colour);
        let mut rows =
            (1..).map(|row| start as i32 + step * row).take_while(|&up| (0..self.profile.len() as i32).contains(&up));
        let Some(first) = rows.find(|&up| differs(up) > BEGUN) else { return if step > 0 { self.height } else { 0.0 } };
        // Blur spreads the step over some rows, and each of them is part of the way there.
        let ramp = [-1, 0, 1, 2].map(|row| differs(first + step * row));
        let whole = ramp.into_iter().fold(0.0, f32::max);
        let before: f32 = ramp.into_iter().take_while(|&part| part < whole).map(|part| 1.0 - part / whole).sum();
        first as f32 + step as f32 * (before - 1.5)
    }

    /// The height of the lit surface that lies on the liquid at `start`, if it is drawn as seen from above.
    pub fn surface_depth(&self, start: f32) -> f32 {
        let rim = self.end_of_colour(start, 1);
        let depth = self.end_of_colour(rim + 2.5, 1) - rim;
        let is_lit = is_surface_of(self.inside(rim + 2.0, rim + 3.0), self.inside(start.max(0.0), start));
        if is_lit && depth < 0.6 * UNIT { depth } else { 0.0 }
    }

    /// How bold the glass is where it holds nothing, above `fill`: the gradient across each wall, in levels a pixel.
    pub fn bare_walls(&self, fill: f32) -> Option<[f32; 2]> {
        let rows = || (fill.max(0.5 * self.height) as usize..self.clear.len().saturating_sub(3)).step_by(2);
        let across = |up: usize, side: f32| {
            let edges = (2..=6).map(|out| self.edge(side * (self.clear[up] + out as f32), up as f32).strength);
            edges.fold(0.0, f32::max)
        };
        (rows().count() >= 2).then(|| [-1.0, 1.0].map(|side| quantile(rows().map(|up| across(up, side)), 0.6)))
    }

    /// The backdrop on each side, between two heights.
    pub fn beside(&self, low: f32, high: f32) -> [Rgb; 2] {
        [0, 1].map(|side| Self::median_between(&self.backdrop[side], low, high))
    }

    /// The place between two heights.
    pub fn sample(&self, low: f32, high: f32) -> Sample {
        let (middle, size) = ((low + high) / 2.0, high - low);
        let grid = |side: usize| {
            let share = move |index: usize| 2.0 * index as f32 / (side - 1) as f32 - 1.0;
            (0..side * side).map(move |index| (share(index % side), share(index / side)))
        };
        let oval = grid(15).filter(|(u, v)| u * u + v * v <= 1.05);
        let colours: Vec<Rgb> =
            oval.map(|(u, v)| self.colour(u * self.core, middle + v * (0.33 * size).min(1.2 * self.core))).collect();
        let colour = dominant_colour(&colours);
        let half =
            |sign: f32| self.inside(middle + sign * 0.2 * size - 0.09 * size, middle + sign * 0.2 * size + 0.09 * size);
        let light = |out: f32, up: f32| lightness(self.colour(out, middle + up));
        let reach = (0.3 * size).min(1.05 * self.core) as i32;
        // Two points at each edge are only there to be shifted into.
        let beyond = PATTERN_SIDE as f32 / (PATTERN_SIDE - 4) as f32;
        let [across, up] = [self.core, self.core.min(0.4 * size)].map(|reach| reach * beyond);
        // The corners would show a round foot, or the gap between two balls.
        let in_oval = grid(PATTERN_SIDE).map(|(u, v)| [u, v].map(|share| share / (beyond * u.hypot(v)).max(1.0)));
        let pattern = in_oval.map(|[u, v]| self.colour(u * across, middle + v * up)).collect();

        // A mark differs from the rest of its column, unlike a highlight, and from its row, unlike a boundary.
        let ink_in = |out: i32| {
            let rows = || (-reach..=reach).map(|up| up as f32);
            let own = |up: f32| light(out as f32, up);
            let span = quantile(rows().map(own), 1.0) - quantile(rows().map(own), 0.0);
            let above_sides = |up: f32| {
                let [left, right] = [-0.85, 0.85].map(|side| own(up) - light(side * self.core, up));
                if left * right > 0.0 { left.abs().min(right.abs()) } else { 0.0 }
            };
            span.min(quantile(rows().map(above_sides), 0.92))
        };
        Sample {
            colour,
            mean: mean_colour(&colours),
            unevenness: apart(half(-1.0), half(1.0)),
            sag: apart(half(-1.0), colour),
            ink: quantile((-3..=3).map(ink_in), 0.7),
            pattern,
            beside: self.beside(low, high),
            at: self.place(0.0, middle),
        }
    }
}
