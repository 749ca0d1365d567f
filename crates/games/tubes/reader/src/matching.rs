//! Finding every place where the learnt outline appears.

use std::ops::Range;

use vision::EdgeField;

use crate::outline::{Mark, Outline};
use crate::scene::UNIT;
use crate::stats::{best, mean, median, quantile};

/// How much of a tube, from its foot up, is looked for at first. Even a tube for one cell is this tall.
const LOWER_PART: i32 = UNIT as i32;
/// Places whose lower part fits worse than this are not looked at.
const LEAST_FIT: f32 = 0.14;
/// The most places that are looked at.
const MOST_PLACES: usize = 200;
/// A row of wall speaks for the tube being that tall if it fits better than this.
const WALL_FIT: f32 = 0.35;
/// How many pixels a tube's height may differ from the outline's by what is left of the perspective.
pub(crate) const HEIGHT_SLACK: i32 = 7;
/// The head start of the usual height over any other, in rows of clear wall.
const USUAL_HEIGHT_BONUS: f32 = 6.0;

/// A line with less than this share of a wall's gradient is the backdrop's.
const FAINTER: f32 = 0.25;
/// Half the gap between the dashes of a wall, in pixels. Only glass with no floor is taken to have any.
const DASH_REACH: i32 = 4;

/// Whether the glass has a floor of its own. Under the contents of a tube, there seems to be one either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Floor {
    Drawn,
    Missing,
}

/// A place where there may be a tube. Fits run from 0 or less for nothing to 1 for a clear outline.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Found {
    /// The middle of its foot.
    pub x: i32,
    pub y: i32,
    pub height: i32,
    /// How far its axis moves right for each pixel up.
    pub lean: f32,
    /// The fit of the worst quarter of its walls: left or right, upper or lower.
    pub walls: f32,
    /// The fit of the worst part of its foot: the floor, or either corner.
    pub foot: f32,
    pub mouth: f32,
    /// The fit of its walls if it were as tall as the outline.
    pub usual_walls: f32,
    /// How well walls fit beyond its ends. They do for the grain of a table or the side of a tablet.
    pub overshoot: f32,
    /// The same, of lines about as bold as its own.
    pub bold_overshoot: f32,
    /// The gradient along the fainter parts of its walls, in levels a pixel.
    pub contrast: f32,
    /// The rows each way within which a wall is looked for, since it may be dashed.
    pub bridge: i32,
}

impl Found {
    pub fn fit(&self) -> f32 {
        self.walls.min(self.foot)
    }

    /// How much it looks like a tube, of its own height or of the usual one.
    pub fn likeness(&self) -> f32 {
        self.walls.max(self.usual_walls).min(self.foot)
    }

    /// Where its axis is, `up` above the foot.
    pub fn axis(&self, up: f32) -> (f32, f32) {
        (self.x as f32 + self.lean * up, self.y as f32 - up)
    }

    pub fn top(&self) -> i32 {
        self.y - self.height
    }

    /// The pixel of a mark on the left (`side` -1) or right (1).
    fn pixel(&self, mark: Mark, side: i32) -> (i32, i32) {
        (self.x + (self.lean * mark.up as f32 + 64.5) as i32 - 64 + side * mark.out, self.y - mark.up)
    }

    /// How well the picture agrees with a mark, give or take a pixel across it.
    fn probe(&self, field: &EdgeField, mark: Mark, side: i32) -> f32 {
        let (x, y) = self.pixel(mark, side);
        if x < 1 || y < 1 || x + 1 >= field.width as i32 || y + 1 >= field.height as i32 {
            return 0.0;
        }
        let (at, across) =
            (y as usize * field.width + x as usize, if mark.edge.upright > 0.0 { 1 } else { field.width });
        let fit = |at: usize| field.upright[at] * mark.edge.upright + field.slant[at] * mark.edge.slant * side as f32;
        let near = |at: usize| fit(at).max(fit(at - across)).max(fit(at + across));
        if self.bridge > 0 && across == 1 && y > self.bridge && y + self.bridge + 1 < field.height as i32 {
            let along = self.bridge as usize * field.width;
            return near(at).max(near(at - along)).max(near(at + along));
        }
        near(at)
    }

    /// The gradient at a mark, give or take a pixel to either side.
    fn strength(&self, field: &EdgeField, mark: Mark, side: i32) -> f32 {
        let (x, y) = self.pixel(mark, side);
        (x - 1..=x + 1).map(|x| field.at(x, y).strength).fold(0.0, f32::max)
    }

    /// The fit of some marks on the worse side.
    fn fit_of(&self, field: &EdgeField, marks: impl Iterator<Item = Mark> + Clone) -> f32 {
        let side = |side: i32| mean(marks.clone().map(|mark| self.probe(field, mark, side)));
        side(-1).min(side(1))
    }

    fn wall_fit(&self, field: &EdgeField, outline: &Outline, height: i32) -> f32 {
        let half = |rows: Range<i32>| self.fit_of(field, rows.step_by(2).filter_map(|up| outline.wall_at(up, height)));
        half(0..height / 2).min(half(height / 2..height))
    }

    /// The fit of one wall with its corner, which is all that the picture's edge may leave of a tube.
    pub fn side_fit(&self, field: &EdgeField, outline: &Outline, side: i32) -> f32 {
        let wall = mean(outline.wall.iter().map(|&mark| self.probe(field, mark, side)));
        let corner = foot_marks(outline).filter(|mark| 2 * mark.out > outline.radius);
        wall.min(mean(corner.map(|mark| self.probe(field, mark, side))))
    }

    fn mouth_fit(&self, field: &EdgeField, outline: &Outline, height: i32) -> f32 {
        self.fit_of(field, outline.mouth.iter().map(|&mark| Mark { up: mark.up + height - outline.height, ..mark }))
    }
}

/// The places that look like a tube, best first. They may overlap.
pub(crate) fn find(field: &EdgeField, outline: &Outline, floor: Floor) -> Vec<Found> {
    let mut found: Vec<Found> =
        lower_parts(field, outline, floor).into_iter().map(|(x, y)| measure(field, outline, floor, x, y)).collect();
    found.sort_by(|a, b| (b.walls + b.foot + b.mouth).total_cmp(&(a.walls + a.foot + a.mouth)));
    found
}

fn straight_wall(outline: &Outline, up: i32, weight: f32) -> Mark {
    Mark { out: outline.radius, up, edge: vision::Edge { upright: weight, ..Default::default() } }
}

/// The foot with the curved ends of the walls.
fn foot_marks(outline: &Outline) -> impl Iterator<Item = Mark> + Clone {
    let curved = outline.wall.iter().filter(|mark| mark.up < outline.radius && mark.edge.upright < 0.6);
    outline.foot.iter().chain(curved).copied()
}

/// The peaks of the fit of foot and lower walls, over the whole field.
fn lower_parts(field: &EdgeField, outline: &Outline, floor: Floor) -> Vec<(i32, i32)> {
    let width = field.width;
    let lower_part = LOWER_PART.max(3 * outline.radius / 2);
    let lower = |mark: &&Mark| (outline.radius / 2..lower_part).contains(&mark.up);
    let wall: Vec<Mark> = outline.wall.iter().filter(lower).step_by(4).copied().collect();
    // The end of a wall is its lowest rows, and the lack of any below them.
    let end = |up: i32| straight_wall(outline, up, if up > 0 { 2.0 } else { -2.0 });
    let foot: Vec<Mark> = match floor {
        Floor::Drawn => foot_marks(outline).step_by(2).collect(),
        Floor::Missing => (-11..12).step_by(2).map(end).collect(),
    };
    let mut hopeful: Vec<(f32, i32, i32)> = Vec::new();
    let (mut fits, mut part) = (vec![0.0; width], vec![0.0; width]);
    // Ridges are several pixels wide, so every other row is enough.
    for y in (lower_part + 2..field.height as i32).step_by(2) {
        fits.fill(f32::MAX);
        for (marks, side) in [(&wall, -1), (&wall, 1), (&foot, -1), (&foot, 1)] {
            part.fill(0.0);
            for mark in marks {
                let start = (((y - mark.up) * width as i32 + side * mark.out).max(0) as usize).min(field.upright.len());
                let (upright, slant) = (mark.edge.upright, mark.edge.slant * side as f32);
                for ((sum, u), s) in part.iter_mut().zip(&field.upright[start..]).zip(&field.slant[start..]) {
                    *sum += u * upright + s * slant;
                }
            }
            let share = 1.0 / marks.len().max(1) as f32;
            fits.iter_mut()
                .zip(&part)
                .for_each(|(fit, sum)| *fit = if sum * share < *fit { sum * share } else { *fit });
        }
        let crests =
            fits.windows(3).enumerate().filter(|(_, fit)| fit[1] > LEAST_FIT && fit[1] >= fit[0] && fit[1] > fit[2]);
        hopeful.extend(crests.map(|(x, fit)| (fit[1], x as i32 + 1, y)));
    }
    hopeful.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut peaks: Vec<(i32, i32)> = Vec::new();
    for (_, x, y) in hopeful {
        if peaks.len() < MOST_PLACES && peaks.iter().all(|peak| (peak.0 - x).abs() > 6 || (peak.1 - y).abs() > 6) {
            peaks.push((x, y));
        }
    }
    peaks
}

/// Fits the place, lean and height of a tube with its foot about here.
pub(crate) fn measure(field: &EdgeField, outline: &Outline, floor: Floor, x: i32, y: i32) -> Found {
    let usual = outline.height;
    // Fits are flat across a ridge, so its crest is found by the edges' strength.
    let crest = |pose: &Found, mark: &Mark| {
        let side = |side: i32| {
            let (x, y) = pose.pixel(*mark, side);
            let edge = field.at(x, y);
            (edge.upright * mark.edge.upright + edge.slant * mark.edge.slant * side as f32) * edge.strength.sqrt()
        };
        side(-1) + side(1)
    };
    let mut tube = Found { x, y, height: usual, ..Found::default() };
    let poses = [0, -1, 1].into_iter().flat_map(|shift| {
        [0.0, -2.0, 2.0, -4.0, 4.0].map(|drift| Found { x: x + shift, lean: drift / usual as f32, ..tube })
    });
    let along_walls =
        |pose: &Found| mean(outline.wall.iter().step_by(8).map(|mark| crest(pose, mark))) * (1.0 - pose.lean.abs());
    tube = best(poses, along_walls).map_or(tube, |(pose, _)| pose);
    let along_foot = |pose: &Found| mean(foot_marks(outline).step_by(2).map(|mark| crest(pose, &mark)));
    tube = best([0, -1, 1].map(|shift| Found { y: y + shift, ..tube }), along_foot).map_or(tube, |(pose, _)| pose);

    tube.bridge = if floor == Floor::Missing { DASH_REACH } else { 0 };
    tube.usual_walls = tube.wall_fit(field, outline, usual);
    tube.height = height_of(&tube, field, outline);
    tube.walls = tube.wall_fit(field, outline, tube.height);
    let corner = foot_marks(outline).filter(|mark| mark.edge.slant.abs() > 0.6);
    let corners = if corner.clone().count() >= 3 { tube.fit_of(field, corner) + 0.2 } else { 1.0 };
    tube.foot = tube.fit_of(field, foot_marks(outline)).min(corners);
    tube.mouth = tube.mouth_fit(field, outline, tube.height);
    tube.bridge = 0;
    let beyond = |rows: Range<i32>| {
        let side = |side: i32| {
            mean(rows.clone().step_by(2).map(|up| tube.probe(field, straight_wall(outline, up, 1.0), side)))
        };
        [-1, 1].map(side)
    };
    let below = beyond(-20..-4);
    tube.overshoot = below.into_iter().chain(beyond(tube.height + 4..tube.height + 20)).fold(f32::MIN, f32::max);
    if floor == Floor::Missing {
        tube.foot = tube.walls - below[0].min(below[1]).max(0.0);
    }
    let marks = (0..tube.height).step_by(3).filter_map(|up| outline.wall_at(up, tube.height));
    let strengths =
        marks.flat_map(|mark| [-1, 1].map(|side| tube.pixel(mark, side))).map(|(x, y)| field.at(x, y).strength);
    tube.contrast = quantile(strengths, if floor == Floor::Missing { 0.6 } else { 0.25 });
    let bold_beyond = |(rows, side): (Range<i32>, i32)| {
        let marks = rows.step_by(2).map(|up| straight_wall(outline, up, 1.0));
        mean(marks.map(|mark| {
            tube.probe(field, mark, side) * f32::from(tube.strength(field, mark, side) > FAINTER * tube.contrast)
        }))
    };
    let ends =
        [-20..-4, tube.height + 4..tube.height + 20].into_iter().flat_map(|rows| [(rows.clone(), -1), (rows, 1)]);
    tube.bold_overshoot = ends.map(bold_beyond).fold(0.0, f32::max);
    tube
}

/// The height at which the walls end in a mouth.
fn height_of(tube: &Found, field: &EdgeField, outline: &Outline) -> i32 {
    let shoulder = outline.wall.iter().rfind(|mark| mark.out + 1 >= outline.radius).map_or(0, |mark| mark.up);
    let (usual, neck) =
        (outline.height, (outline.height - shoulder + HEIGHT_SLACK).clamp((0.7 * UNIT) as i32, 3 * UNIT as i32 / 2));
    let tallest = 2 * usual + UNIT as i32;
    let strength = |mark: Mark| tube.strength(field, mark, -1).min(tube.strength(field, mark, 1));
    let glass = quantile(outline.wall.iter().step_by(6).map(|&mark| strength(mark)), 0.3);
    // Stripes of the backdrop may carry a wall on, but far more faintly than the glass that the tubes have at the top.
    let faint = FAINTER * glass.min(median(outline.wall.iter().rev().take(8).map(|mark| mark.edge.strength.powi(2))));
    let fit = |mark: Mark| match tube.probe(field, mark, -1) {
        ..=0.0 => 0.0,
        left => left.min(tube.probe(field, mark, 1)).max(0.0),
    };
    let row = |mark: Mark| match fit(mark) {
        fit if fit > WALL_FIT && tube.bridge == 0 && strength(mark) < faint => -WALL_FIT,
        fit => fit - WALL_FIT,
    };
    // For each height, how much the walls below it speak for a tube.
    let mut below = vec![0.0];
    let mut longest = (0, 0.0_f32);
    for up in 0..tallest {
        let mark = outline.wall_at(up, 4 * tallest).filter(|&mark| up < usual || strength(mark) > FAINTER * glass);
        let total = below[up as usize] + mark.map_or(if up < usual { 0.0 } else { -WALL_FIT }, row);
        below.push(total);
        if total > longest.1 {
            longest = (up, total);
        } else if up > usual && total < longest.1 - 2.5 {
            // Walls that start again after this belong to something else.
            break;
        }
    }
    let top = |height: i32| {
        let walls: f32 = (height - neck..height).step_by(2).filter_map(|up| outline.wall_at(up, height)).map(row).sum();
        2.0 * walls + 10.0 * tube.mouth_fit(field, outline, height)
    };
    let body = |height: i32| below[((height - neck).max(0) as usize).min(below.len() - 1)];
    let shaped: f32 =
        outline.wall.iter().filter(|mark| mark.up < usual - neck).step_by(2).map(|&mark| 2.0 * row(mark)).sum();
    let merit = |&height: &i32| match (height - usual).abs() {
        off if off <= HEIGHT_SLACK => shaped.max(body(usual)) + top(height) + USUAL_HEIGHT_BONUS - 0.15 * off as f32,
        _ => body(height) + top(height),
    };
    let unusual =
        ((longest.0 - 8).max(LOWER_PART)..longest.0 + neck).filter(|height| (height - usual).abs() > HEIGHT_SLACK);
    best((usual - HEIGHT_SLACK..=usual + HEIGHT_SLACK).chain(unusual), merit).map_or(usual, |(height, _)| height)
}
