//! Straight pieces of edge.

use image::RgbImage;

/// The least step across two pixels, in levels summed over three rows, that counts as an edge.
const LEAST_STEP: i32 = 36;
/// Steps beyond this are no more trustworthy for being stronger.
const FULL_STEP: f64 = 200.0;
/// Shorter pieces, in pixels, say little about their direction.
const SHORTEST: usize = 10;
/// How far, in pixels, an edge may stray from a line.
const STRAIGHTNESS: f64 = 0.7;

/// A piece of edge that runs within 45 degrees of one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    /// Its middle, across that axis.
    pub across: f64,
    /// Its middle, along that axis.
    pub along: f64,
    /// Change across for each pixel along.
    pub slope: f64,
    pub length: f64,
    /// From 0 to 1.
    pub contrast: f64,
}

/// The near-upright lines of a picture, or with `level` its near-level ones.
pub(crate) fn lines(picture: &RgbImage, level: bool) -> Vec<Line> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (count, span, next, beside) = if level { (width, height, 1, width) } else { (height, width, width, 1) };
    let mut found = Vec::new();
    if count < 3 || span < 5 {
        return found;
    }
    let steps = steps_across(picture, next, beside);
    // For each position across, the chain of (position, step) that reached it on the row before.
    let mut open: Vec<Vec<(f64, f64)>> = vec![Vec::new(); span];
    let mut grown = open.clone();
    let (mut open_at, mut grown_at) = (Vec::new(), Vec::new());
    for along in 1..count {
        let step = |across: usize| i32::from(steps[along * next + across * beside]);
        for (across, chain) in grown.iter_mut().enumerate().take(span - 2).skip(2) {
            let here = step(across);
            if here < LEAST_STEP || along == count - 1 {
                continue;
            }
            let (before, after) = (step(across - 1), step(across + 1));
            if here <= before || here < after {
                continue;
            }
            let offset = 0.5 * f64::from(after - before) / f64::from(2 * here - before - after);
            let from = [across, across - 1, across + 1].into_iter().find(|&at| !open[at].is_empty());
            *chain = from.map(|at| std::mem::take(&mut open[at])).unwrap_or_default();
            chain.push((across as f64 + 0.5 + offset, here.into()));
            grown_at.push(across);
        }
        for across in open_at.drain(..) {
            let ended: Vec<_> = std::mem::take(&mut open[across]);
            straight_parts(&ended, along - ended.len(), &mut found);
        }
        std::mem::swap(&mut open, &mut grown);
        std::mem::swap(&mut open_at, &mut grown_at);
    }
    found
}

/// For each pixel, the largest step of any channel between its neighbours `beside` it, summed over three rows.
fn steps_across(picture: &RgbImage, next: usize, beside: usize) -> Vec<i16> {
    let (bytes, margin) = (picture.as_raw(), 3 * (next + beside));
    let shifted = |by: usize| bytes[by..bytes.len() - 2 * margin + by].iter().map(|&level| i16::from(level));
    let side =
        |by: usize| shifted(by).zip(shifted(by + 3 * next)).zip(shifted(by + 6 * next)).map(|((a, b), c)| a + b + c);
    let by_channel: Vec<i16> = side(0).zip(side(6 * beside)).map(|(a, b)| (a - b).abs()).collect();
    let mut steps = vec![0; margin / 3];
    steps.extend(by_channel.as_chunks::<3>().0.iter().map(|step| step[0].max(step[1]).max(step[2])));
    steps.resize(bytes.len() / 3, 0);
    steps
}

/// Cuts a chain that begins at row `first` in halves until each part is straight.
fn straight_parts(chain: &[(f64, f64)], first: usize, found: &mut Vec<Line>) {
    if chain.len() < SHORTEST {
        return;
    }
    let length = chain.len() as f64;
    let centred = || chain.iter().enumerate().map(|(row, point)| (row as f64 - (length - 1.0) / 2.0, point.0));
    let across = centred().map(|(_, at)| at).sum::<f64>() / length;
    let slope = centred().map(|(row, at)| row * at).sum::<f64>() / centred().map(|(row, _)| row * row).sum::<f64>();
    if centred().all(|(row, at)| (at - across - slope * row).abs() < STRAIGHTNESS) {
        let contrast = (chain.iter().map(|point| point.1).sum::<f64>() / length / FULL_STEP).min(1.0);
        found.push(Line { across, along: first as f64 + length / 2.0, slope, length, contrast });
    } else {
        let (head, tail) = chain.split_at(chain.len() / 2);
        straight_parts(head, first, found);
        straight_parts(tail, first + head.len(), found);
    }
}
