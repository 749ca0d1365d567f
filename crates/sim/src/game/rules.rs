//! The rules, written apart from the solver's so that one mistake cannot hide in both.

use std::collections::HashSet;

use super::{Level, Tube};

/// Boards that the search for a win may visit. A 12-colour deal is settled within a few thousand.
const SEARCH_BUDGET: usize = 100_000;
/// Shuffles tried before the last is kept: with tall tubes, few can be won.
const MOST_DEALS: usize = 20;
const SPARE_TUBES: usize = 2;

/// How many cells of the top run of `from` fit on `to`.
pub fn pourable(tubes: &[Tube], from: usize, to: usize) -> usize {
    let (source, target) = (&tubes[from].cells, &tubes[to].cells);
    if from == to || target.last().is_some_and(|top| Some(top) != source.last()) {
        return 0;
    }
    let run = source.iter().rev().take_while(|&cell| Some(cell) == source.last()).count();
    run.min(tubes[to].capacity - target.len())
}

pub fn shift(tubes: &mut [Tube], from: usize, to: usize, count: usize) {
    let kept = tubes[from].cells.len() - count;
    let moved = tubes[from].cells.split_off(kept);
    tubes[to].cells.extend(moved);
}

pub fn is_sorted(tubes: &[Tube]) -> bool {
    tubes.iter().all(|tube| tube.cells.is_empty() || tube.cells == vec![tube.cells[0]; tube.capacity])
}

/// Every pair of tubes between which something can be poured.
pub fn legal_pours(tubes: &[Tube]) -> impl Iterator<Item = (usize, usize)> {
    let pairs = (0..tubes.len()).flat_map(|from| (0..tubes.len()).map(move |to| (from, to)));
    pairs.filter(|&(from, to)| pourable(tubes, from, to) > 0)
}

/// Whether pouring whole runs can sort the tubes, unless the search runs out of budget.
pub fn is_winnable(tubes: &[Tube]) -> Option<bool> {
    let (mut open, mut seen) = (vec![tubes.to_vec()], HashSet::new());
    while let Some(mut board) = open.pop() {
        if is_sorted(&board) {
            return Some(true);
        }
        board.sort_unstable();
        if seen.len() == SEARCH_BUDGET {
            return None;
        }
        if !seen.insert(board.clone()) {
            continue;
        }
        // Empty tubes sort first, so pours onto a colour are pushed last and tried first.
        for (from, to) in legal_pours(&board) {
            let mut next = board.clone();
            shift(&mut next, from, to, pourable(&board, from, to));
            open.push(next);
        }
    }
    Some(false)
}

pub fn deal(level: &Level) -> Vec<Tube> {
    let (seed, colours, capacity) = match *level {
        Level::Given(ref tubes) => return tubes.clone(),
        Level::Dealt { seed, colours, capacity } => (seed, colours, capacity),
    };
    let mut random = fastrand::Rng::with_seed(seed);
    let mut deck: Vec<u8> = (0..colours * capacity).map(|cell| (cell % colours) as u8).collect();
    let mut tubes = Vec::new();
    for _ in 0..MOST_DEALS {
        random.shuffle(&mut deck);
        let contents = deck.chunks(capacity).map(<[u8]>::to_vec).chain(vec![Vec::new(); SPARE_TUBES]);
        tubes = contents.map(|cells| Tube { capacity, cells }).collect();
        if !is_sorted(&tubes) && is_winnable(&tubes) == Some(true) {
            break;
        }
    }
    tubes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tubes(contents: &[&[u8]]) -> Vec<Tube> {
        contents.iter().map(|cells| Tube { capacity: 3, cells: cells.to_vec() }).collect()
    }

    #[test]
    fn a_run_pours_onto_its_colour_or_nothing_as_far_as_it_fits() {
        let board = tubes(&[&[0, 1, 1], &[0, 1], &[0], &[]]);
        assert_eq!([0, 1, 2, 3].map(|to| pourable(&board, 0, to)), [0, 1, 0, 2]);
        assert_eq!(pourable(&board, 3, 2), 0);
    }

    #[test]
    fn a_colour_split_over_two_tubes_is_not_sorted() {
        assert!(!is_sorted(&tubes(&[&[0, 0], &[0]])));
        assert!(is_sorted(&tubes(&[&[0, 0, 0], &[]])));
    }

    #[test]
    fn deals_can_be_won_and_a_jammed_board_cannot() {
        for seed in 0..10 {
            let dealt = deal(&Level::dealt(seed, 12));
            assert_eq!((dealt.len(), is_winnable(&dealt)), (14, Some(true)));
        }
        assert_eq!(is_winnable(&tubes(&[&[0, 1, 0], &[1, 0, 1]])), Some(false));
    }
}
