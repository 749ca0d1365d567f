//! Boards with hidden cells: which cell to uncover next.
//!
//! The short ways to uncover a cell are listed, and each is tried on the same random deals of the unseen cells. The one
//! that leaves the most deals winnable is chosen; pours and travel only part near ties.

use fastrand::Rng;

use super::any_plan::{any_plan, walk};
use super::budget::{Budget, Stop};
use super::layer::{Layer, Trail, Trails};
use super::moves::Empties;
use super::position::{Position, Step, bits};
use super::shapes::{HIDDEN, Shapes};
use super::table::Table;
use crate::board::{Board, Cell, MAX_TUBES, Pour};
use crate::counts::Counts;
use crate::verdict::{Limit, Travel, Verdict};

/// Positions kept at each depth while listing ways.
const WIDTH: usize = 200;
/// Ways kept for each tube with hidden cells.
const WAYS_A_TUBE: usize = 2;
/// Pours by which a way may be longer than the shortest.
const LONGEST_DETOUR: usize = 8;
/// Positions after which a deal counts as lost.
const PATIENCE: u64 = 3000;

/// Pours that uncover a cell.
struct Way {
    pours: Vec<Pour>,
    waste: usize,
    score: f64,
}

pub fn uncover(board: &Board, stops: &[usize], travel: Option<&Travel>, budget: &mut Budget) -> Verdict {
    let shapes = Shapes::new(board, stops);
    let start = Position::start(&shapes);
    let mut ways = match budget.turn(u64::MAX, |budget| list_ways(&start, budget)) {
        Ok(ways) => ways.unwrap_or_default(),
        Err(limit) => return Verdict::GaveUp { lower_bound: board.borders(), limit },
    };
    // Whatever stops the trials, those already made stand.
    let _ = try_on_deals(&mut ways, board, stops, budget);
    let cost = |way: &Way| travel.map_or(0.0, |travel| travel.of(&way.pours));
    match ways.into_iter().min_by(|a, b| b.score.total_cmp(&a.score).then(cost(a).total_cmp(&cost(b)))) {
        Some(way) => Verdict::Hidden { pours: way.pours },
        None => Verdict::Unsolvable { one_more_tube_helps: None },
    }
}

/// No ways is a proof that there are none.
fn list_ways(start: &Position, budget: &mut Budget) -> Result<Vec<Way>, Stop> {
    let mut position = start.clone();
    let (mut layer, mut ends, mut trails) = (Layer::of(start), vec![Trail::START], Trails::default());
    let (mut seen, mut key, mut steps) = (Table::new(budget.memory()), Vec::new(), Vec::new());
    let (mut ways, mut found) = (Vec::<Way>::new(), [0; MAX_TUBES]);
    let width = WIDTH.min(budget.effort_left() as usize / 2000).max(4);
    for depth in 1.. {
        let mut candidates = Vec::new();
        for parent in 0..layer.len() {
            layer.load(parent, &mut position);
            position.ranked_steps(usize::MAX, &mut steps);
            candidates.extend(steps.drain(..).map(|step| (position.bound + usize::from(step.waste), parent, step)));
        }
        candidates.sort_by_key(|&(bound, _, step)| (bound, step.rank));
        let (mut next, mut next_ends) = (Layer::default(), Vec::new());
        for (_, parent, step) in candidates {
            let uncovers = start.shapes.get(step.shapes[0]).top == HIDDEN;
            if if uncovers { found[usize::from(step.from)] == WAYS_A_TUBE } else { next.len() == width } {
                continue;
            } else if let Err(stop) = budget.spend() {
                return if ways.is_empty() { Err(stop) } else { Ok(ways) };
            }
            layer.load(parent, &mut position);
            position.make(step);
            position.key(&mut key);
            if !seen.enter(&key)?.1 {
                continue;
            }
            let end = trails.extend(ends[parent], step);
            if uncovers {
                found[usize::from(step.from)] += 1;
                ways.push(Way { pours: trails.pours(end), waste: depth + position.bound - start.bound, score: 0.0 });
            } else {
                next.push(&position);
                next_ends.push(end);
            }
        }
        if next_ends.is_empty() || ways.first().is_some_and(|way| depth >= way.pours.len() + LONGEST_DETOUR) {
            break;
        }
        (layer, ends) = (next, next_ends);
    }
    if ways.is_empty() {
        ways.extend(any_way(start, budget)?.map(|pours| Way { pours, waste: 0, score: 0.0 }));
    }
    Ok(ways)
}

/// Looks everywhere, where the narrow listing found nothing.
fn any_way(start: &Position, budget: &mut Budget) -> Result<Option<Vec<Pour>>, Stop> {
    let mut could_be_sorted = false;
    let steps = |position: &Position, steps: &mut Vec<Step>| position.ranked_steps(usize::MAX, steps);
    let way = walk(start, budget.memory(), budget, steps, |position| {
        let one_colour =
            |id| position.shapes.pieces(id).all(|piece| [HIDDEN, position.shapes.get(id).top].contains(&piece.top));
        could_be_sorted |= position.with_room == position.empties() && position.ids().iter().all(|&id| one_colour(id));
        position.shows_hidden()
    })?;
    if way.is_none() && could_be_sorted { Err(Limit::Knowledge.into()) } else { Ok(way) }
}

fn try_on_deals(ways: &mut Vec<Way>, board: &Board, stops: &[usize], budget: &mut Budget) -> Result<(), Limit> {
    let mut rng = Rng::with_seed(0);
    let mut unseen = unseen_cells(board);
    let hidden_bits =
        |cells: &[Cell]| cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u16::from(cell == Cell::Hidden));
    let hidden: Vec<u16> = board.tubes.iter().map(|tube| hidden_bits(&tube.cells)).collect();
    let toll = |way: &Way| way.waste as f64 * f64::from(10_i32) * 0.001;
    ways.iter_mut().for_each(|way| way.score = -toll(way));
    for dealt in 1..=64_i32 {
        if ways.len() < 2 {
            break;
        }
        rng.shuffle(&mut unseen);
        let mut deal = board.clone();
        let blanks = deal.tubes.iter_mut().flat_map(|tube| &mut tube.cells).filter(|cell| **cell == Cell::Hidden);
        blanks.zip(&unseen).for_each(|(cell, &colour)| *cell = Cell::Colour(colour));
        if deal.has_hidden() || deal.validate().is_err() {
            break;
        }
        let shapes = Shapes::new(&deal, stops);
        let mut outcomes = Vec::with_capacity(ways.len());
        for way in ways.iter() {
            let mut position = Position::start(&shapes);
            play(&mut position, &way.pours);
            let mut outcome = 0.0;
            if 10_i32 > 0 {
                outcome += f64::from(10_i32)
                    * 0.1
                    * budget.turn(PATIENCE, |budget| play_blind(position.clone(), &hidden, budget))?.unwrap_or(0.0);
            }
            if 0_i32 > 0 {
                let plan = budget.turn(PATIENCE, |budget| any_plan(&position, budget.memory(), budget))?;
                outcome += f64::from(0_i32) * 0.1 * f64::from(plan.flatten().is_some());
            }
            outcomes.push(outcome);
        }
        ways.iter_mut().zip(outcomes).for_each(|(way, outcome)| way.score += outcome - toll(way));
        if dealt >= 16_i32 && (dealt as u32).is_power_of_two() {
            ways.sort_by(|a, b| b.score.total_cmp(&a.score));
            ways.truncate(ways.len().div_ceil(2).max(2));
        }
    }
    Ok(())
}

fn play(position: &mut Position, pours: &[Pour]) {
    for &pour in pours {
        if let Some(step) = position.try_pour(pour) {
            position.make(step);
        }
    }
}

/// Plays a deal out as someone would who cannot see its hidden cells, and so cannot take back a pour that uncovers one.
fn play_blind(mut position: Position, hidden: &[u16], budget: &mut Budget) -> Result<f64, Stop> {
    let mut hidden = hidden.to_vec();
    let total: u32 = hidden.iter().map(|cells| cells.count_ones()).sum();
    let height = |position: &Position, tube: usize| position.shapes.tubes[tube].capacity - position.tube(tube).room;
    loop {
        for (tube, cells) in hidden.iter_mut().enumerate() {
            *cells &= (1 << height(&position, tube).saturating_sub(1)) - 1;
        }
        let masked = hidden.iter().rev().fold(0, |set, &cells| set << 1 | u64::from(cells != 0));
        let uncovers = |position: &Position| {
            bits(masked).any(|tube| hidden[tube] >> height(position, tube).saturating_sub(1) != 0)
        };
        let steps = |position: &Position, steps: &mut Vec<Step>| {
            if let Some(step) = position.safe_step(usize::MAX) {
                steps.push(step);
                return;
            }
            let first = steps.len();
            position.steps(usize::MAX, Empties::OneOfEachSize, steps);
            steps[first..].sort_by_key(|step| {
                let (source, target) = (position.tube(step.from.into()), position.tube(step.to.into()));
                let company = position.tops[usize::from(source.top)].count_ones().min(4) as u8;
                let rank = match (source.code, target.run, target.code) {
                    (0, ..) => 0,
                    (_, 0, _) => 40 - 4 * company + source.load,
                    (_, _, 0) => 1,
                    _ => 2 + source.load,
                };
                (step.waste, rank)
            });
        };
        match walk(&position, budget.memory(), budget, steps, |position| position.is_sorted() || uncovers(position))? {
            Some(pours) if pours.is_empty() => return Ok(1.0),
            Some(pours) => play(&mut position, &pours),
            None => {
                let left: u32 = hidden.iter().map(|cells| cells.count_ones()).sum();
                return Ok(f64::from(5_i32) * 0.1 * f64::from(total - left) / f64::from(total));
            }
        }
    }
}

/// The likeliest colours of the hidden cells: what completes the colours seen, then whole tubes of new ones.
fn unseen_cells(board: &Board) -> Vec<u8> {
    let counts = Counts::of(board);
    let to_usual = |cells: usize| cells.next_multiple_of(counts.usual) - cells;
    let usual_fits = counts.seen.values().map(|&cells| to_usual(cells)).sum::<usize>() <= counts.hidden;
    let missing = |cells| if usual_fits { to_usual(cells) } else { counts.shortfall(cells) };
    let known = counts.seen.iter().flat_map(|(&colour, &cells)| std::iter::repeat_n(colour, missing(cells)));
    let new = (0..=u8::MAX).filter(|colour| !counts.seen.contains_key(colour));
    known.chain(new.flat_map(|colour| std::iter::repeat_n(colour, counts.usual))).take(counts.hidden).collect()
}
