//! Reading a board whose tubes, sizes and colours are known already. It needs none of the reader's guesses.

use std::collections::BTreeMap;

use puzzle::{Board, Cell};
use vision::Lab;

use crate::appearance::{Appearance, Samples, visible};
use crate::boards::{Content, content, is_finished};

/// ΔE by which two colours must differ to be told apart in new light.
const DISTINCT: f32 = 7.0;
/// The share of their lightness that cells keep under a change of light. A dialog dims them by more.
const LEAST_LIGHTNESS: f32 = 0.75;

/// The board that the samples show, if it is made of the same cells as `believed`.
pub(crate) fn read_in_place(believed: &Board, appearance: &Appearance, samples: &Samples) -> Option<Board> {
    let mut board = believed.clone();
    for (index, tube) in board.tubes.iter_mut().enumerate() {
        let held = |level: usize| {
            let was = content(believed, index, level);
            match samples[index][level] {
                Some(srgb) if !appearance.fits(index, level, was, srgb) => appearance.classify(srgb),
                _ => Some(was),
            }
        };
        let contents: Option<Vec<Content>> = (0..tube.capacity).map(held).collect();
        let is_stack = |contents: &Vec<Content>| contents.is_sorted_by_key(Option::is_none);
        match contents.filter(is_stack) {
            Some(contents) => tube.cells = contents.into_iter().flatten().collect(),
            None if is_finished(believed, index) => {}
            None => return None,
        }
    }
    let (then, now) = (counts(believed), counts(&board));
    let is_kept = then.iter().all(|(cell, count)| *cell == Cell::Hidden || now.get(cell) >= Some(count));
    (is_kept && then.values().sum::<usize>() == now.values().sum::<usize>() && board.validate().is_ok())
        .then_some(board)
}

fn counts(board: &Board) -> BTreeMap<Cell, usize> {
    let mut counts = BTreeMap::new();
    board.tubes.iter().flat_map(|tube| &tube.cells).for_each(|&cell| *counts.entry(cell).or_default() += 1);
    counts
}

/// Whether the samples show `board` in some other light: each slot is most like the others that hold the same.
pub(crate) fn shows_in_new_light(board: &Board, appearance: &Appearance, samples: &Samples) -> bool {
    let groups = by_content(board, samples);
    let middle = |colours: &[[u8; 3]]| {
        Lab::from_srgb([0, 1, 2].map(|channel| vision::median(colours.iter().map(|srgb| srgb[channel]))))
    };
    let middles: Vec<(Content, Lab)> = groups.iter().map(|(&held, colours)| (held, middle(colours))).collect();
    let is_nearest_own = |(&held, colours): (&Content, &Vec<[u8; 3]>)| {
        colours.iter().map(|&srgb| Lab::from_srgb(srgb)).all(|lab| {
            let own = middle(colours).distance(lab);
            middles.iter().all(|(other, middle)| *other == held || middle.distance(lab) > own + DISTINCT)
        })
    };
    middles.len() > 2 && !is_dimmed(board, appearance, samples) && groups.iter().all(is_nearest_own)
}

/// How many slots contradict `board` under any glare, or `None` if the samples do not even show two colours of it.
///
/// Glare adds white, so all white is taken out. Greys then look alike, which only lets more pass.
pub(crate) fn misfits_under_glare(board: &Board, samples: &Samples) -> Option<usize> {
    /// Linear light left in every channel, so that noise in a black one is not blown up.
    const VEIL: f32 = 0.03;
    let without_white = |srgb: [u8; 3]| {
        let linear = srgb.map(vision::linear_from_srgb);
        let white = linear.into_iter().fold(1.0, f32::min);
        linear.map(|light| light - white + VEIL)
    };
    let groups = by_content(board, samples);
    let middle = |colours: &Vec<[u8; 3]>| {
        Lab::from_linear([0, 1, 2].map(|channel| vision::median(colours.iter().map(|&it| without_white(it)[channel]))))
    };
    let middles: Vec<Lab> = groups.values().map(middle).collect();
    let is_misfit = |(srgb, own): &([u8; 3], Lab)| {
        let lab = Lab::from_linear(without_white(*srgb));
        middles.iter().any(|other| other.distance(lab) + DISTINCT < own.distance(lab))
    };
    let slots = groups.values().zip(&middles).flat_map(|(colours, &own)| colours.iter().map(move |&srgb| (srgb, own)));
    let stands_alone = |own: &&Lab| middles.iter().filter(|other| other.distance(**own) < 2.0 * DISTINCT).count() == 1;
    (middles.iter().filter(stands_alone).count() >= 2).then(|| slots.filter(is_misfit).count())
}

/// The colours in view, by what `board` says that their slots hold. Games tint a finished tube.
fn by_content(board: &Board, samples: &Samples) -> BTreeMap<Content, Vec<[u8; 3]>> {
    let mut groups = BTreeMap::<Content, Vec<[u8; 3]>>::new();
    for (tube, level, srgb) in visible(samples).filter(|slot| !is_finished(board, slot.0)) {
        groups.entry(content(board, tube, level)).or_default().push(srgb);
    }
    groups
}

/// Whether the board's cells are so much darker than they were that it must lie behind a dialog.
pub(crate) fn is_dimmed(board: &Board, appearance: &Appearance, samples: &Samples) -> bool {
    let filled = || visible(samples).filter(|&(tube, level, _)| content(board, tube, level).is_some());
    let lightness = filled().map(|(.., srgb)| Lab::from_srgb(srgb).l).sum::<f32>() / filled().count().max(1) as f32;
    lightness < LEAST_LIGHTNESS * appearance.lightness()
}

#[cfg(test)]
mod tests {
    use puzzle::Rule;

    use super::*;

    fn photograph(board: &Board, haze: u8, gain: f32) -> Samples {
        let colour = |held: Content| match held {
            Some(Cell::Colour(number)) => [[200, 40, 40], [40, 60, 200], [40, 180, 60]][usize::from(number)],
            _ => [20, 20, 30],
        };
        let lit = |srgb: [u8; 3]| Some(srgb.map(|level| (f32::from(level) * gain) as u8 + haze));
        (0..board.tubes.len())
            .map(|tube| (0..2).map(|level| lit(colour(content(board, tube, level)))).collect())
            .collect()
    }

    fn known() -> (Board, Appearance) {
        let board = Board::new(Rule::Ball, 2, [&[0, 1][..], &[1, 2], &[2, 0], &[], &[]]);
        let mut appearance = Appearance::unplaced(&board);
        appearance.learn(&board, &photograph(&board, 0, 1.0));
        (board, appearance)
    }

    #[test]
    fn a_bystanders_pours_are_read_in_place_and_a_cell_that_has_vanished_is_not() {
        let (board, appearance) = known();
        let poured = Board::new(Rule::Ball, 2, [&[0][..], &[1, 1], &[2, 0], &[2], &[]]);
        assert_eq!(read_in_place(&board, &appearance, &photograph(&poured, 0, 1.0)), Some(poured));
        let lifted = Board::new(Rule::Ball, 2, [&[0][..], &[1, 2], &[2, 0], &[], &[]]);
        assert_eq!(read_in_place(&board, &appearance, &photograph(&lifted, 0, 1.0)), None);
    }

    #[test]
    fn glare_on_one_tube_contradicts_nothing_and_a_pour_under_it_does() {
        let (board, _) = known();
        let poured = Board::new(Rule::Ball, 2, [&[0][..], &[1, 2], &[2, 0], &[1], &[]]);
        let under_a_lamp = |shown: &Board| {
            let mut samples = photograph(shown, 0, 1.0);
            for srgb in samples[0].iter_mut().flatten() {
                *srgb = srgb.map(|level| vision::srgb_from_linear(vision::linear_from_srgb(level) + 0.3));
            }
            samples
        };
        assert_eq!(misfits_under_glare(&board, &under_a_lamp(&board)), Some(0));
        assert!(misfits_under_glare(&board, &under_a_lamp(&poured)) > Some(0));
        assert_eq!(misfits_under_glare(&board, &photograph(&board, 90, 0.0)), None);
    }

    #[test]
    fn glare_leaves_the_board_recognised_and_a_dialogs_dimming_does_not() {
        let (board, appearance) = known();
        assert!(shows_in_new_light(&board, &appearance, &photograph(&board, 50, 1.0)));
        assert!(!shows_in_new_light(&board, &appearance, &photograph(&board, 0, 0.5)));
    }
}
