//! A plan that avoids the pours which this game refuses. It is short, but not proved the shortest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use puzzle::{Board, Cell, Pour, Rule};

use crate::boards::{after_pour, uncovered};

/// Positions examined before giving up: under a second on a Pi.
const EFFORT: usize = 30_000;
/// How many pours made one border still to be undone weighs. Above 1, it finds a plan far sooner.
const GREED: usize = 2;

struct Node {
    board: Board,
    /// For each tube, how many cells at its bottom end a run although they are known.
    masked: Vec<usize>,
    made: usize,
    from: Option<(usize, Pour)>,
}

/// Pours that sort `board` or uncover an unknown cell, none of which `is_refused(board, pour, run)`. If `may_mix`, the
/// first may put one colour on another, which takes back a pour that should not have been made.
pub(crate) fn search(
    board: &Board,
    masked: &[usize],
    may_mix: bool,
    is_refused: impl Fn(&Board, Pour, usize) -> bool,
) -> Option<Vec<Pour>> {
    let mut nodes = vec![Node { board: board.clone(), masked: masked.to_vec(), made: 0, from: None }];
    let (mut open, mut seen) = (BinaryHeap::from([(Reverse(0), 0)]), HashSet::new());
    for _ in 0..EFFORT {
        let (_, index) = open.pop()?;
        if nodes[index].board.is_sorted() || uncovered(&nodes[index].board).is_some() {
            let mut pours: Vec<Pour> =
                std::iter::successors(nodes[index].from, |&(earlier, _)| nodes[earlier].from).map(|it| it.1).collect();
            pours.reverse();
            return Some(pours);
        }
        let pours = if may_mix && index == 0 { any_pours(board) } else { nodes[index].board.legal_pours().collect() };
        for pour in pours {
            let Node { board, masked, made, .. } = &nodes[index];
            let source = &board.tubes[pour.from];
            let run = source.top_run().min(source.cells.len().saturating_sub(masked[pour.from]).max(1));
            if is_refused(board, pour, run) {
                continue;
            }
            let amount = if board.rule == Rule::Ball { 1 } else { run.min(board.tubes[pour.to].room()) };
            let (board, mut masked) = (after_pour(board, pour, amount), masked.clone());
            masked[pour.from] = masked[pour.from].min(board.tubes[pour.from].cells.len().saturating_sub(1));
            let mut key: Vec<_> = board.tubes.iter().cloned().zip(masked.iter().copied()).collect();
            key.sort_unstable();
            if seen.insert(key) {
                open.push((Reverse(made + 1 + GREED * pours_needed(&board)), nodes.len()));
                nodes.push(Node { board, masked, made: made + 1, from: Some((index, pour)) });
            }
        }
    }
    None
}

fn any_pours(board: &Board) -> Vec<Pour> {
    let tubes = || board.tubes.iter().enumerate();
    let targets =
        |from: usize| tubes().filter(move |it| it.0 != from && it.1.room() > 0).map(move |(to, _)| Pour { from, to });
    tubes().filter(|it| !it.1.cells.is_empty()).flat_map(|(from, _)| targets(from)).collect()
}

/// A pour for each border, and for each tube that begins with the same colour as another.
fn pours_needed(board: &Board) -> usize {
    let bottoms: Vec<Cell> = board.tubes.iter().filter_map(|tube| tube.cells.first().copied()).collect();
    board.borders() + bottoms.len() - bottoms.iter().collect::<HashSet<_>>().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_of_whole_runs_sorts_the_board() {
        let mut board = Board::new(Rule::Water, 4, [&[0, 1, 1, 1][..], &[2, 2, 1], &[0, 0, 2, 2], &[0], &[]]);
        for pour in search(&board, &[0; 5], false, |board, pour, run| run > board.tubes[pour.to].room()).unwrap() {
            let run = board.tubes[pour.from].top_run();
            assert_eq!(board.pour(pour), run);
        }
        assert!(board.is_sorted());
    }

    #[test]
    fn a_game_that_mixes_colours_has_a_way_out_of_a_dead_end() {
        let stuck = Board::new(Rule::Water, 3, [&[1, 0][..], &[2, 0], &[1, 1, 2], &[2, 0]]);
        let plans = [false, true].map(|may_mix| search(&stuck, &[0; 4], may_mix, |_, _, _| false));
        assert_eq!(plans.map(|plan| plan.is_some()), [false, true]);
    }
}
