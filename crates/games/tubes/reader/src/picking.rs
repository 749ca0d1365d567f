//! Choosing the tubes among the places that look like one.
//!
//! An empty tube upsets no count, so this step alone must neither miss nor invent one.

use crate::matching::{Floor, Found, HEIGHT_SLACK, find, measure};
use crate::outline::Outline;
use crate::scene::{Scene, UNIT};
use crate::stats::{median, minus, quantile, vividness};

/// A place that fits this well and holds some colour is a tube.
const FILLED_FIT: f32 = 0.55;
/// Any other place is one if it fits this well, as a share of the filled tubes' fit, and stands where a row would have
/// its next tube...
const FIT_IN_LINE: f32 = 0.52;
/// ...or this well, near the others.
const FIT_ALONE: f32 = 0.72;
/// A place that fits this well needs no mouth.
const EXACT_FIT: f32 = 0.85;
/// The same two limits for a place that is not taken, and yet makes the reading doubtful.
const NAGGING_IN_LINE: f32 = 0.17;
const NAGGING_ALONE: f32 = 0.5;
/// Walls with less gradient than this, in levels a pixel, are a pattern that happens to cross the place.
const INVISIBLE: f32 = 0.35;
/// Feet this many pixels apart in height are level.
pub(crate) const LEVEL: i32 = 5;

/// The places that were taken for tubes, in no order.
pub(crate) struct Picked {
    pub outline: Outline,
    pub tubes: Vec<Found>,
    /// The usual distance between neighbours, if any two stand side by side.
    pub spacing: Option<f32>,
    /// Places that may be tubes too.
    pub unclear: Vec<Found>,
}

pub(crate) fn share_a_row(a: &Found, b: &Found) -> bool {
    5 * (a.y.min(b.y) - a.top().max(b.top())) > 2 * a.height.min(b.height)
}

/// Whether some colour inside is neither that above the place nor that below it.
pub(crate) fn holds_colour(scene: &Scene, place: &Found) -> bool {
    let at = |out: f32, up: i32| {
        let (x, y) = place.axis(up as f32);
        scene.colour(x + out, y)
    };
    let ends = [at(0.0, -6), at(0.0, place.height + 6)];
    let is_vivid = |up: &i32| {
        [-7.0, 7.0].into_iter().all(|out| ends.iter().all(|&end| vividness(minus(at(out, *up), end)) > 35.0))
    };
    (4..place.height - 4).step_by(2).filter(is_vivid).count() >= 5
}

impl Picked {
    /// Tubes are taken to have no floor only if that fits them better, where some empty one has none or none is found.
    pub fn among(scene: &Scene, outline: Outline) -> Option<Self> {
        let floored = Self::with(scene, outline.clone(), Floor::Drawn, Vec::new());
        let is_square = outline.wall[0].out + LEVEL / 2 >= outline.radius;
        let has_floors = |picked: &Self| {
            let mut places = picked.tubes.iter().chain(&picked.unclear);
            picked.has_empty(scene) && places.all(|place| place.foot > FILLED_FIT || place.walls < FIT_IN_LINE)
        };
        if !is_square || floored.as_ref().is_some_and(has_floors) {
            return floored;
        }
        let merit = |picked: &Self| picked.tubes.len() as f32 + picked.tubes.iter().map(Found::fit).fold(1.0, f32::min);
        // Contents end more sharply than a wall does, so they place a filled tube better.
        let is_filled = |tube: &&Found| tube.fit() > EXACT_FIT && holds_colour(scene, tube);
        let filled = floored.iter().flat_map(|picked| &picked.tubes).filter(is_filled).copied().collect();
        let bare = Self::with(scene, outline, Floor::Missing, filled);
        bare.filter(|bare| floored.as_ref().is_none_or(|floored| merit(bare) > merit(floored) + NAGGING_IN_LINE))
            .or(floored)
    }

    fn with(scene: &Scene, outline: Outline, floor: Floor, tubes: Vec<Found>) -> Option<Self> {
        let mut places = find(&scene.edges, &outline, floor);
        let mut picked = Self { outline, tubes, spacing: None, unclear: Vec::new() };
        let guessed = |place: &Found| {
            let tall = scene.seeds.all.iter().filter(|stack| stack.height() > 0.5 * place.height as f32);
            scene.seeds.row.iter().chain(tall).any(|stack| {
                (stack.x - place.x as f32).abs() < UNIT / 2.0
                    && (place.top()..place.y).contains(&((stack.top + stack.bottom) as i32 / 2))
            })
        };
        for place in &places {
            let clear = place.fit() > 0.8 && picked.is_closed(place, 0.5) && place.overshoot < 0.75;
            let likely = match picked.is_usual(place) {
                true => clear || place.fit() > FILLED_FIT && guessed(place),
                false => clear && place.height > 2 * UNIT as i32 && guessed(place),
            };
            if likely && holds_colour(scene, place) && picked.is_free(place) {
                picked.tubes.push(*place);
            }
        }
        let filled = picked.tubes.clone();
        let usual = Usual::of(&filled)?;
        picked.spacing = picked.usual_spacing();
        let filled_spacing = picked.spacing;
        let is_gap = |picked: &Self, place: &Found| {
            let hemmed = picked.tubes.iter().any(|tube| {
                let apart = (tube.x - place.x).abs();
                share_a_row(tube, place)
                    && apart < 2 * picked.outline.radius + 8
                    && filled_spacing.is_some_and(|spacing| (apart as f32) < 0.7 * spacing)
            });
            // On a shelf, a gap has walls and a floor, but never a mouth.
            let has_mouth = !picked.outline.mouth.is_empty() && place.mouth > EXACT_FIT;
            hemmed && (filled.len() > 2 && !has_mouth || floor == Floor::Missing || place.fit() < 0.9 * usual.fit)
        };
        let is_open = |picked: &Self, place: &Found| {
            picked.is_free(place) && (!is_gap(picked, place) || holds_colour(scene, place))
        };
        // Each tube that is taken can put another in line.
        let next_of = |picked: &Self| {
            // With no floor, the gap between two tubes looks like one too, so the row's own rhythm goes first.
            let in_step = picked.next_in_rows().filter(|_| floor == Floor::Missing);
            let in_step = in_step.map(|place| measure(&scene.edges, &picked.outline, floor, place.x, place.y));
            in_step.chain(places.iter().copied()).find(|place| picked.belongs(place, &usual) && is_open(picked, place))
        };
        while let Some(next) = next_of(&picked) {
            picked.tubes.push(next);
            picked.spacing = picked.usual_spacing();
        }
        places
            .extend(picked.next_in_rows().map(|place| measure(&scene.edges, &picked.outline, floor, place.x, place.y)));
        let may_be_unseen =
            |place: &Found| picked.is_cut_off(scene, place, &usual) || picked.is_lost_in_grid(place, &usual);
        picked.unclear = picked.next_in_rows().filter(may_be_unseen).collect();
        for place in &places {
            if picked.nags(place, &usual)
                && is_open(&picked, place)
                && picked.unclear.iter().all(|other| picked.are_apart(other, place))
            {
                picked.unclear.push(*place);
            }
        }
        // A finished tube that lacks the outline (it glows, or is being poured) would upset no count either.
        let tall = (0.6 * picked.outline.height as f32).min(2.0 * UNIT);
        for stack in scene.seeds.all.iter().filter(|stack| stack.height() > tall) {
            let place =
                Found { x: stack.x as i32, y: stack.bottom as i32, height: stack.height() as i32, ..Found::default() };
            let row = || picked.tubes.iter().filter(|tube| share_a_row(tube, &place));
            let stands_level = |tube: &Found| {
                (-0.3 * UNIT..1.5 * UNIT).contains(&((tube.y - place.y) as f32))
                    && place.height < tube.height + UNIT as i32
            };
            let has_room = row().all(|tube| (tube.x - place.x).abs() as f32 > 0.7 * picked.spacing.unwrap_or(0.0));
            let beside = row().any(stands_level) && has_room;
            if beside && picked.is_near(&place) && picked.is_free(&place) && holds_colour(scene, &place) {
                picked.unclear.push(Found { walls: usual.fit, foot: usual.fit, ..place });
            }
        }
        Some(picked)
    }

    pub fn has_empty(&self, scene: &Scene) -> bool {
        self.tubes.iter().any(|tube| !holds_colour(scene, tube))
    }

    /// Whether a tube is as tall as the outline.
    pub fn is_usual(&self, tube: &Found) -> bool {
        (tube.height - self.outline.height).abs() <= HEIGHT_SLACK
    }

    /// Where the tubes' neighbours would stand. A tube too faint to be found may still show when looked for there.
    fn next_in_rows(&self) -> impl Iterator<Item = Found> {
        let steps = self.spacing.into_iter().flat_map(|spacing| [-spacing as i32, spacing as i32]);
        steps
            .flat_map(|step| self.tubes.iter().map(move |tube| Found { x: tube.x + step, ..*tube }))
            .filter(|place| self.is_free(place))
    }

    /// Whether one wall of a place is beyond the picture and the other is a tube's.
    fn is_cut_off(&self, scene: &Scene, place: &Found, usual: &Usual) -> bool {
        [-1, 1].into_iter().any(|side| {
            let fit = |shift: i32| Found { x: place.x + shift, ..*place }.side_fit(&scene.edges, &self.outline, side);
            let shows = |out: i32| scene.shows((place.x + side * out) as f32, place.y as f32);
            // The wall alone may be its neighbour's.
            !shows(-self.outline.radius)
                && shows(self.outline.radius - LEVEL)
                && [0, -2, 2].into_iter().any(|shift| fit(shift) > FIT_ALONE * usual.fit)
        })
    }

    /// Whether a place is the one gap in a grid, next to glass so faint that more of it could be missed. The place
    /// carries that neighbour's measurements.
    fn is_lost_in_grid(&self, place: &Found, usual: &Usual) -> bool {
        let is_faint = place.contrast < 0.2 * usual.contrast && place.fit() < FIT_ALONE * usual.fit;
        let row = |of: &Found| self.tubes.iter().filter(|tube| share_a_row(tube, of)).count();
        is_faint && self.tubes.iter().any(|tube| (tube.x - place.x).abs() <= LEVEL && row(tube) == row(place) + 1)
    }

    fn is_closed(&self, place: &Found, fit: f32) -> bool {
        self.outline.mouth.is_empty() || place.mouth > fit
    }

    fn are_apart(&self, a: &Found, b: &Found) -> bool {
        5 * (a.x - b.x).abs() >= 8 * self.outline.radius || a.y - 4 <= b.top() || b.y - 4 <= a.top()
    }

    fn is_free(&self, place: &Found) -> bool {
        self.tubes.iter().all(|tube| self.are_apart(tube, place))
    }

    fn belongs(&self, place: &Found, usual: &Usual) -> bool {
        let (fit, ends) = (place.fit() / usual.fit, place.overshoot < usual.overshoot + 0.5);
        if !self.is_usual(place) {
            let ends = ends || place.mouth.min(fit) > EXACT_FIT;
            return fit > FIT_ALONE && self.is_closed(place, 0.6) && ends && self.is_in_line(place);
        }
        let signs = usize::from(ends || place.bold_overshoot < 0.5)
            + usize::from(self.is_closed(place, 0.15))
            + usize::from(fit > EXACT_FIT);
        let in_line = !self.is_ghost(place, usual) && fit > FIT_IN_LINE && signs >= 2 && self.is_in_line(place);
        // The mouth that was learnt may be only the top of the liquid.
        let is_whole = self.is_closed(place, FIT_ALONE) || fit > EXACT_FIT;
        in_line || fit > FIT_ALONE && is_whole && ends && usual.could_be(place) && self.is_near(place)
    }

    fn nags(&self, place: &Found, usual: &Usual) -> bool {
        if place.contrast < INVISIBLE || self.is_ghost(place, usual) {
            return false;
        }
        let (fit, ends) = (
            place.usual_walls.min(place.foot) / usual.fit,
            place.overshoot < place.usual_walls.max(0.3) * 0.8 + usual.overshoot.min(0.1),
        );
        // Any small doodle has a foot and a little wall.
        let least_of_own_height = if (place.height as f32) < 1.3 * UNIT { FIT_ALONE } else { FIT_IN_LINE };
        let level = self.is_in_line(&Found { height: self.outline.height, ..*place });
        let has_top = ends || self.is_closed(place, 0.15);
        let in_line =
            level && (fit > NAGGING_IN_LINE && ends || has_top && place.fit() > least_of_own_height * usual.fit);
        in_line
            || fit > NAGGING_ALONE
                && self.is_closed(place, 0.25)
                && ends
                && self.is_near(place)
                && usual.could_be(place)
    }

    /// Whether a place is far fainter than the glass, and not where its row would have the next tube.
    fn is_ghost(&self, place: &Found, usual: &Usual) -> bool {
        let mut gaps: Vec<i32> =
            self.tubes.iter().filter(|tube| share_a_row(tube, place)).map(|tube| (tube.x - place.x).abs()).collect();
        gaps.sort_unstable();
        let out_of_step = matches!(gaps[..], [first, second, ..] if (second - 2 * first).abs().min(second - first) > 4);
        out_of_step && place.contrast < 0.1 * usual.contrast && place.usual_walls < 0.7 * usual.fit
    }

    /// Whether a place is beside a tube, level with it, and about as far from it as tubes are from each other.
    fn is_in_line(&self, place: &Found) -> bool {
        self.tubes.iter().any(|tube| {
            let (feet, tops, gap) = (tube.y - place.y, tube.top() - place.top(), (tube.x - place.x).abs() as f32);
            let spaced = self.spacing.map_or(gap < 6.0 * UNIT, |spacing| gap < 1.7 * spacing);
            let hangs_level = place.height > 2 * UNIT as i32 && tops.abs().min((feet + tops).abs() / 2) <= LEVEL;
            spaced && (feet.abs() <= LEVEL || hangs_level)
        })
    }

    /// Whether a place could be in a row of this board, or the next row.
    fn is_near(&self, place: &Found) -> bool {
        let reach = self.spacing.unwrap_or(3.0 * UNIT) * 2.6;
        self.tubes.iter().any(|tube| {
            ((tube.x - place.x).abs() as f32) < reach && 2 * (tube.y - place.y).abs() < 5 * self.outline.height
        })
    }

    fn usual_spacing(&self) -> Option<f32> {
        let nearest = |a: &Found| self.tubes.iter().filter(|b| b.x > a.x && share_a_row(a, b)).map(|b| b.x - a.x).min();
        let gaps: Vec<f32> = self.tubes.iter().filter_map(nearest).map(|gap| gap as f32).collect();
        (!gaps.is_empty()).then(|| quantile(gaps, 0.15))
    }
}

/// How the filled tubes measure up.
struct Usual {
    fit: f32,
    overshoot: f32,
    contrast: f32,
}

impl Usual {
    fn of(filled: &[Found]) -> Option<Self> {
        (!filled.is_empty()).then(|| Self {
            fit: median(filled.iter().map(Found::fit)),
            overshoot: median(filled.iter().map(|tube| tube.overshoot)).max(0.0),
            contrast: quantile(filled.iter().map(|tube| tube.contrast), 0.2),
        })
    }

    /// Whether a place is bold enough to be the same glass, or else has its shape exactly.
    fn could_be(&self, place: &Found) -> bool {
        place.contrast > 0.2 * self.contrast || place.overshoot < 0.4 * place.walls
    }
}
