//! Finding every place where the learnt outline appears.

use vision::{Edge, EdgeField};

use crate::outline::{Mark, Outline};
use crate::scene::UNIT;
use crate::stats::{best, mean};

/// How much of a tube, from its foot up, is looked for at first. Even a tube for one cell is this tall.
const LOWER_PART: i32 = (1.0 * UNIT) as i32;
/// Places whose lower part fits worse than this are not looked at.
const LEAST_FIT: f32 = 0.16;
/// The most places that are looked at.
const MOST_PLACES: usize = 160;
/// A row of wall speaks for the tube being that tall if it fits better than this.
const WALL_FIT: f32 = 0.35;

/// A place where there may be a tube. Fits run from 0 or less for nothing to 1 for a clear outline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    /// The middle of its foot.
    pub x: i32,
    pub y: i32,
    pub height: i32,
    /// How far its axis moves right for each pixel up.
    pub lean: f32,
    /// The fit of the worst quarter of its walls: left or right, upper or lower.
    pub walls: f32,
    pub foot: f32,
    pub mouth: f32,
    /// The fit of its walls if it were as tall as the outline.
    pub usual_walls: f32,
    /// The median gradient along the upper walls.
    pub contrast: f32,
}

impl Found {
    pub fn fit(&self) -> f32 {
        self.walls.min(self.foot + 0.1)
    }

    /// Where its axis is, `up` above the foot.
    pub fn axis(&self, up: f32) -> (f32, f32) {
        (self.x as f32 + self.lean * up, self.y as f32 - up)
    }

    pub fn top(&self) -> i32 {
        self.y - self.height
    }

    /// The edge found at a mark on the left (`side` -1) or right (1), and how well it agrees, give or take a pixel.
    fn probe(&self, field: &EdgeField, mark: Mark, side: i32) -> (Edge, f32) {
        let (x, y) = (self.x + (self.lean * mark.up as f32).round() as i32 + side * mark.out, self.y - mark.up);
        let wanted = Edge { slant: mark.edge.slant * side as f32, ..mark.edge };
        let (dx, dy) = if wanted.upright > 0.0 { (1, 0) } else { (0, 1) };
        let near = [0, -1, 1].map(|shift| field.at(x + shift * dx, y + shift * dy));
        best(near, |edge| edge.agreement(wanted)).unwrap_or_default()
    }

    fn fit_of(&self, field: &EdgeField, marks: impl Iterator<Item = Mark>, side: i32) -> f32 {
        mean(marks.map(|mark| self.probe(field, mark, side).1))
    }

    fn wall_fit(&self, field: &EdgeField, outline: &Outline, height: i32) -> f32 {
        let quarter = |rows: std::ops::Range<i32>, side: i32| {
            self.fit_of(field, rows.step_by(2).filter_map(|up| outline.wall_at(up, height)), side)
        };
        [-1, 1]
            .into_iter()
            .flat_map(|side| [quarter(0..height / 2, side), quarter(height / 2..height, side)])
            .fold(1.0, f32::min)
    }

    fn mouth_fit(&self, field: &EdgeField, outline: &Outline, height: i32) -> f32 {
        let marks = || outline.mouth.iter().map(|&mark| Mark { up: mark.up + height - outline.height, ..mark });
        (self.fit_of(field, marks(), -1) + self.fit_of(field, marks(), 1)) / 2.0
    }
}

/// The places that look like a tube, best first. They may overlap.
pub(crate) fn find(field: &EdgeField, outline: &Outline) -> Vec<Found> {
    let mut found: Vec<Found> =
        lower_parts(field, outline).into_iter().map(|(x, y)| measure(field, outline, x, y)).collect();
    found.sort_by(|a, b| (b.walls + b.foot + b.mouth).total_cmp(&(a.walls + a.foot + a.mouth)));
    found
}

/// The foot with the curved ends of the walls.
fn foot_marks(outline: &Outline) -> impl Iterator<Item = Mark> {
    let curved = outline.wall.iter().filter(|mark| mark.up < outline.radius && mark.edge.upright < 0.6);
    outline.foot.iter().chain(curved).copied()
}

/// The peaks of the fit of foot and lower walls, over the whole field.
fn lower_parts(field: &EdgeField, outline: &Outline) -> Vec<(i32, i32)> {
    let (width, margin) = (field.width, UNIT as usize + 1);
    let wall: Vec<Mark> = outline
        .wall
        .iter()
        .filter(|mark| (outline.radius / 2..LOWER_PART).contains(&mark.up))
        .step_by(3)
        .copied()
        .collect();
    let foot: Vec<Mark> = foot_marks(outline).step_by(2).collect();
    let (first_row, rows) = (LOWER_PART as usize + 2, field.height.saturating_sub(LOWER_PART as usize + 4));
    let mut fits = vec![f32::MAX; rows * width];
    let mut part = vec![0.0; width];
    for (row, fits) in fits.chunks_exact_mut(width).enumerate() {
        for (marks, side) in [(&wall, -1), (&wall, 1), (&foot, -1), (&foot, 1)] {
            part.fill(0.0);
            for mark in marks {
                let start = ((first_row + row) as i32 - mark.up) * width as i32 + side * mark.out;
                let range = start.max(0) as usize..(start.max(0) as usize + width).min(field.upright.len());
                let (upright, slant) = (mark.edge.upright, mark.edge.slant * side as f32);
                for ((sum, u), s) in part.iter_mut().zip(&field.upright[range.clone()]).zip(&field.slant[range]) {
                    *sum += u * upright + s * slant;
                }
            }
            let share = 1.0 / marks.len().max(1) as f32;
            fits.iter_mut().zip(&part).for_each(|(fit, sum)| *fit = fit.min(sum * share));
        }
    }
    let inside = |index: &usize| (margin / 2..width.saturating_sub(margin / 2)).contains(&(index % width));
    let mut hopeful: Vec<usize> = (0..fits.len()).filter(|&index| fits[index] > LEAST_FIT).filter(inside).collect();
    hopeful.sort_unstable_by(|&a, &b| fits[b].total_cmp(&fits[a]));
    let mut peaks: Vec<(i32, i32)> = Vec::new();
    for (x, y) in hopeful.into_iter().map(|index| ((index % width) as i32, (index / width + first_row) as i32)) {
        if peaks.len() < MOST_PLACES && peaks.iter().all(|peak| (peak.0 - x).abs() > 6 || (peak.1 - y).abs() > 6) {
            peaks.push((x, y));
        }
    }
    peaks
}

/// Fits the lean and height of a tube with its foot here.
pub(crate) fn measure(field: &EdgeField, outline: &Outline, x: i32, y: i32) -> Found {
    let usual = outline.height;
    let upright =
        Found { x, y, height: usual, lean: 0.0, walls: 0.0, foot: 0.0, mouth: 0.0, usual_walls: 0.0, contrast: 0.0 };
    let poses =
        [0, -1, 1].into_iter().flat_map(|shift| [0, -2, 2, -4, 4].map(|drift| (shift, drift as f32 / usual as f32)));
    let poses = poses.map(|(shift, lean)| Found { x: x + shift, lean, ..upright });
    let crest = |pose: &Found| {
        let at = |mark: &Mark, side: i32| {
            let edge = field.at(pose.x + (pose.lean * mark.up as f32).round() as i32 + side * mark.out, y - mark.up);
            edge.upright * edge.strength.sqrt()
        };
        mean(outline.wall.iter().step_by(4).map(|mark| at(mark, -1) + at(mark, 1))) * (1.0 - pose.lean.abs())
    };
    let mut tube = best(poses, crest).map_or(upright, |(pose, _)| pose);
    tube.height = height_of(&tube, field, outline);
    tube.walls = tube.wall_fit(field, outline, tube.height);
    tube.usual_walls = tube.wall_fit(field, outline, usual);
    tube.foot = tube.fit_of(field, foot_marks(outline), -1).min(tube.fit_of(field, foot_marks(outline), 1));
    tube.mouth = tube.mouth_fit(field, outline, tube.height);
    let upper = (tube.height / 2..tube.height).filter_map(|up| outline.wall_at(up, tube.height));
    tube.contrast =
        crate::stats::median(upper.flat_map(|mark| [-1, 1].map(|side| tube.probe(field, mark, side).0.strength)));
    tube
}

/// The height at which the walls end in a mouth. The usual height is preferred.
fn height_of(tube: &Found, field: &EdgeField, outline: &Outline) -> i32 {
    let usual = outline.height;
    let row = |mark: Mark| tube.probe(field, mark, -1).1.min(tube.probe(field, mark, 1).1).max(0.0) - WALL_FIT;
    // Walls that stop for good belong to something else when they start again.
    let tallest = 2 * usual + UNIT as i32;
    let mut below = vec![0.0];
    let mut most = 0.0_f32;
    for up in 0..tallest {
        let total = below[up as usize] + outline.wall_at(up, 4 * tallest).map_or(0.0, row);
        most = most.max(total);
        below.push(total);
        if up > usual + 8 && total < most - 2.5 {
            break;
        }
    }
    let neck = (0.7 * UNIT) as i32;
    let merit = |&height: &i32| {
        let top: f32 = (height - neck..height).step_by(2).filter_map(|up| outline.wall_at(up, height)).map(row).sum();
        let body = if (height - usual).abs() <= 8 {
            (0..height - neck)
                .step_by(2)
                .filter_map(|up| outline.wall_at(up, height))
                .map(|mark| 2.0 * row(mark))
                .sum::<f32>()
                .max(below[(height - neck).max(0) as usize])
                + 7.0
        } else {
            below[(height - neck).max(0) as usize]
        };
        body + 2.0 * top + 10.0 * tube.mouth_fit(field, outline, height) - 0.1 * (height - usual).abs().min(8) as f32
    };
    best(LOWER_PART..below.len() as i32, merit).map_or(usual, |(height, _)| height)
}
