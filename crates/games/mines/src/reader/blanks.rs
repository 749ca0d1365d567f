//! Telling covered cells from open empty ones, which no colour does in every skin.
//!
//! An empty cell never touches a covered one, so each area of blank cells is all of one kind. An area that a digit,
//! a flag or a mine needs is covered. The others are compared with those, and with the digits' backgrounds.

use super::glyph::Mark;
use super::marks::Background;
use crate::{Cell, Size};

/// An area is of one kind when it is this many times nearer to it than to the other.
const CLEAR_RATIO: f32 = 1.6;
/// Digits may have tinted backgrounds, so the first empty area need only be this far towards them.
const FIRST_EMPTY_RATIO: f32 = 0.7;
/// In a pale skin under glare all differences are small, so there several cells together need only be this far.
const FAINT_EMPTY_RATIO: f32 = 1.15;
/// Looks within this many levels are the same but for noise.
const NOISE: f32 = 2.0;
/// At most this many cells stand for an area or a kind.
const MOST_SAMPLES: usize = 200;
/// Light is evened out over this many cells each way.
const LIGHT_REACH: usize = 2;

/// Every cell, and the first that is in doubt. `known` is what the picture need not tell.
pub fn resolve(
    size: Size,
    marks: &[Mark],
    backgrounds: &[Background],
    known: &[Option<Cell>],
) -> (Vec<Cell>, Option<usize>) {
    let cell_of = |mark: &Mark| match *mark {
        Mark::Digit(digit) => Cell::Open(digit),
        Mark::Flag => Cell::Flag,
        Mark::Mine => Cell::Mine,
        _ => Cell::Covered,
    };
    let mut cells: Vec<Cell> = marks.iter().map(cell_of).collect();
    let areas = areas(size, marks);
    let looks = evenly_lit(size, marks, &areas, backgrounds);
    let marked = |is: fn(Mark) -> bool| (0..marks.len()).filter(|&cell| is(marks[cell])).collect::<Vec<_>>();
    let (digits, flags) = (marked(|mark| matches!(mark, Mark::Digit(_))), marked(|mark| mark == Mark::Flag));
    let is_known =
        |area: &[usize]| 2 * area.iter().filter(|&&cell| known[cell] == Some(Cell::Covered)).count() > area.len();
    let (needed, mut free): (Vec<_>, Vec<_>) =
        areas.iter().partition(|area| is_known(area) || is_needed(size, marks, area));
    let mut covered: Vec<usize> = needed.iter().copied().flatten().copied().collect();
    let distance = |from: &[usize], to: &[usize]| {
        let nearest = |&cell: &usize| {
            sample(to, MOST_SAMPLES).map(|&other| looks[cell].distance(&looks[other])).fold(f32::MAX, f32::min)
        };
        vision::median(sample(from, 15).map(nearest)) + NOISE
    };

    let (mut open, mut doubt) = (digits.clone(), None);
    // Round a first opening, each digit may have room in either area. The one least like the digits is then covered.
    if covered.is_empty() && flags.is_empty() && !digits.is_empty() && free.len() > 1 {
        let largest = free[0][0];
        free.sort_by(|a, b| distance(b, &digits).total_cmp(&distance(a, &digits)));
        let is_plain = distance(free[0], &digits) > CLEAR_RATIO * distance(free[1], &digits);
        doubt = (!is_plain && free[0][0] != largest).then_some(largest);
        covered.extend(free.remove(0));
    }
    for area in free.iter().filter(|_| !digits.is_empty()) {
        let to_covered = distance(area, if covered.is_empty() { &flags } else { &covered });
        let ratio = to_covered / distance(area, &open);
        let is_first =
            open.len() == digits.len() && !marks.contains(&Mark::Digit(0)) && (area.len() > 2 || !covered.is_empty());
        tracing::trace!(first = area[0], cells = area.len(), to_covered, ratio, "a blank area");
        let is_unlike_covered = ratio > FIRST_EMPTY_RATIO && to_covered > 3.0 * NOISE;
        let is_faintly_open = ratio > FAINT_EMPTY_RATIO && area.len() > 1;
        if ratio > CLEAR_RATIO || (is_first && (is_unlike_covered || is_faintly_open)) {
            area.iter().for_each(|&cell| cells[cell] = Cell::Open(0));
            open.extend(*area);
        } else if ratio < 1.0 / CLEAR_RATIO {
            covered.extend(*area);
        } else {
            doubt = doubt.or(Some(area[0]));
        }
    }

    // A glyph that was missed, or a thing that hides some cells, joins areas of both kinds into one.
    let kinds = [(&covered[..], &open[..]), (&open[digits.len()..], &covered[..])];
    (cells, doubt.or_else(|| kinds.into_iter().find_map(|(kind, other)| stray(kind, other, &looks, known))))
}

/// A cell of `kind` that looks much more like one of `other` than like most of its own kind.
fn stray(kind: &[usize], other: &[usize], looks: &[Background], known: &[Option<Cell>]) -> Option<usize> {
    let distances = |cell: usize, to: &[usize]| -> Vec<f32> {
        sample(to, 24).map(|&other| looks[cell].distance(&looks[other]) + NOISE).collect()
    };
    let is_stray = |&cell: &usize| {
        let to_other = vision::quantile(distances(cell, other), 0.15);
        CLEAR_RATIO * to_other < vision::quantile(distances(cell, kind), 0.6)
    };
    kind.iter().copied().filter(|&cell| !other.is_empty() && known[cell].is_none()).find(is_stray)
}

/// At most `most` of the cells, evenly spread. The step is odd, so that both colours of a chequered skin are met.
fn sample(cells: &[usize], most: usize) -> impl Iterator<Item = &usize> {
    cells.iter().step_by(cells.len().div_ceil(most) | 1)
}

/// The areas of blank cells that touch, largest first.
fn areas(size: Size, marks: &[Mark]) -> Vec<Vec<usize>> {
    let mut is_free: Vec<bool> = marks.iter().map(|&mark| mark == Mark::Nothing).collect();
    let mut areas = Vec::new();
    for first in 0..marks.len() {
        let (mut area, mut next) = (Vec::from_iter(std::mem::take(&mut is_free[first]).then_some(first)), 0);
        while let Some(&cell) = area.get(next) {
            area.extend(size.around(cell).filter(|&near| std::mem::take(&mut is_free[near])));
            next += 1;
        }
        areas.extend((!area.is_empty()).then_some(area));
    }
    areas.sort_by_key(|area| std::cmp::Reverse(area.len()));
    areas
}

/// Whether the area cannot be empty, by what touches it.
fn is_needed(size: Size, marks: &[Mark], area: &[usize]) -> bool {
    let mut is_inside = vec![false; marks.len()];
    area.iter().for_each(|&cell| is_inside[cell] = true);
    area.iter().flat_map(|&cell| size.around(cell)).any(|near| match marks[near] {
        Mark::Digit(digit) => {
            let room = size.around(near).filter(|&other| !is_inside[other] && !matches!(marks[other], Mark::Digit(_)));
            room.count() < digit.into()
        }
        mark => mark != Mark::Nothing,
    })
}

/// Takes glare and shading out of the faces: what is left of each, less the mean of its kind, is smoothed into a
/// field of light, and the two are fitted in turn.
fn evenly_lit(size: Size, marks: &[Mark], areas: &[Vec<usize>], backgrounds: &[Background]) -> Vec<Background> {
    const ROUNDS: usize = 8;
    let mut kinds = areas.to_vec();
    for mark in super::glyph::MARKS.into_iter().filter(|&mark| mark != Mark::Nothing) {
        kinds.push((0..marks.len()).filter(|&cell| marks[cell] == mark).collect());
    }
    let mut looks = backgrounds.to_vec();
    for channel in 0..3 {
        let (mut light, mut rest) = (vec![0.0; marks.len()], vec![0.0; marks.len()]);
        for _ in 0..ROUNDS {
            for kind in &kinds {
                let sum: f32 = kind.iter().map(|&cell| backgrounds[cell].face[channel] - light[cell]).sum();
                kind.iter().for_each(|&cell| rest[cell] = backgrounds[cell].face[channel] - sum / kind.len() as f32);
            }
            light = smoothed(&smoothed(&rest, 1, size.columns), size.columns, size.rows);
        }
        looks.iter_mut().zip(light).for_each(|(look, light)| look.face[channel] -= light);
    }
    looks
}

/// The running mean along an axis that is `length` cells long and `stride` apart.
fn smoothed(values: &[f32], stride: usize, length: usize) -> Vec<f32> {
    let mean_at = |cell: usize| {
        let place = cell / stride % length;
        let (back, ahead) = (place.min(LIGHT_REACH), (length - 1 - place).min(LIGHT_REACH));
        values[cell - back * stride..=cell + ahead * stride].iter().step_by(stride).sum::<f32>()
            / (back + ahead + 1) as f32
    };
    (0..values.len()).map(mean_at).collect()
}
