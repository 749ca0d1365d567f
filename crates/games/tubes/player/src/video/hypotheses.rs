//! The likeliest stories of a game, kept up frame by frame.
//!
//! Nothing says where the gantry or a hand is. But whatever covers a cell costs every story alike, while a story with
//! a wrong pour goes on paying for it in each frame that shows those tubes. So the cheapest story is the true one.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use image::RgbImage;
use puzzle::{Board, Cell, Pour, Rule};
use reader::Reading;
use vision::Lab;

use super::backdrop::Backdrop;
use crate::appearance::{Appearance, Samples, Uncovered, visible};
use crate::boards::{Content, content};
use crate::memory::Memory;

/// Stories kept. The true one must outlast the few seconds in which the gantry makes another look better.
const KEPT: usize = 96;
/// ΔE up to which a cell costs nothing, and from which it costs 1.
const COST_RANGE: (f32, f32) = (7.0, 22.0);
/// What a pour costs, in wrong cells of one frame: more than a passing stylus can fake.
const POUR_COST: f32 = 4.0;
/// Added to a pour by the other rule than the picture suggests.
const OTHER_RULE_COST: f32 = 3.0;
/// What it costs a frame to leave an uncovered cell unnamed, and what it costs to name it.
const UNNAMED_COST: (f32, f32) = (0.6, 1.0);
/// What it costs a frame to take a tube for lifted.
const LIFTED_COST: f32 = 0.3;
/// The share of filled cells that may be wrong in a frame that still shows the board.
const MOST_WRONG: f32 = 0.4;
/// Like frames in a row that count. A longer wait, or a faster camera, is no more evidence.
const MOST_REPEATS: u32 = 3;
/// ΔE within which every cell must stay for frames to be alike.
const REPEAT: f32 = 7.0;
/// Colours in one video, with those that turn out to be the stylus.
const MOST_COLOURS: usize = 48;

#[derive(Clone)]
struct Story {
    board: Board,
    pours: Rc<Vec<Pour>>,
    cost: f32,
}

pub(super) struct Hypotheses {
    appearance: Appearance,
    backdrop: Backdrop,
    /// Cheapest first.
    stories: Vec<Story>,
    /// The board of the reading, which stands if no story is left with a possible one.
    first: Board,
    previous: Samples,
    repeats: u32,
    in_view: bool,
}

/// What each content would cost in each place, for one frame.
struct Costs(BTreeMap<Content, Vec<Vec<f32>>>);

impl Costs {
    fn of_tube(&self, board: &Board, tube: usize) -> f32 {
        let cells = &board.tubes[tube].cells;
        let cost = |level: usize, place: usize| match content(board, tube, level) {
            Some(Cell::Hidden) if level + 1 == cells.len() => UNNAMED_COST.0,
            content => self.0.get(&content).map_or(1.0, |costs| costs[tube][place]),
        };
        let capacity = board.tubes[tube].capacity;
        let at_rest: f32 = (0..capacity).map(|level| cost(level, level)).sum();
        // A selected tube shows each cell a place higher, which would pass for one cell more.
        let lifted = 1.0 - cost(0, 0) + (1..capacity).map(|place| cost(place - 1, place)).sum::<f32>();
        if cells.is_empty() { at_rest } else { at_rest.min(lifted + LIFTED_COST) }
    }

    fn of(&self, board: &Board) -> f32 {
        (0..board.tubes.len()).map(|tube| self.of_tube(board, tube)).sum()
    }

    fn share_wrong(&self, board: &Board) -> f32 {
        let filled = board
            .tubes
            .iter()
            .enumerate()
            .flat_map(|(tube, cells)| (0..cells.cells.len()).map(move |level| (tube, level)));
        let costs: Vec<f32> =
            filled.filter_map(|(tube, level)| Some(self.0.get(&content(board, tube, level))?[tube][level])).collect();
        costs.iter().sum::<f32>() / costs.len().max(1) as f32
    }
}

impl Hypotheses {
    pub fn new(board: Board, reading: &Reading, picture: &RgbImage) -> Self {
        let mut appearance = Appearance::new(&reading.tubes);
        let previous = appearance.sample(picture, |tube, _| Some(tube) != reading.lifted);
        appearance.learn(&board, &previous);
        let stories = vec![Story { board: board.clone(), pours: Rc::default(), cost: 0.0 }];
        let backdrop = Backdrop::of(&reading.tubes, picture, &appearance);
        Self { appearance, backdrop, stories, first: board, previous, repeats: 0, in_view: true }
    }

    /// The likeliest board that a game could show, and the pours that led to it.
    pub fn best(&self) -> (Board, Vec<Pour>) {
        // A win screen cuts the last pour short, so any sign of that pour is enough once the board has gone.
        let won =
            self.stories.iter().filter(|story| !self.in_view && story.board.is_sorted() && story.cost < POUR_COST);
        let possible = won.chain(&self.stories).find(|story| story.board.validate().is_ok());
        possible.map_or_else(|| (self.first.clone(), Vec::new()), |story| (story.board.clone(), story.pours.to_vec()))
    }

    /// Takes in a frame, and says whether it shows the board.
    pub fn follow(&mut self, picture: &RgbImage, memory: &mut Memory) -> bool {
        let samples = self.appearance.sample(picture, |_, _| true);
        let alike = visible(&samples).all(|(tube, level, now)| {
            self.previous[tube][level].is_some_and(|then| Lab::from_srgb(then).distance(Lab::from_srgb(now)) < REPEAT)
        });
        self.repeats = if alike { self.repeats + 1 } else { 0 };
        if self.repeats == 1 {
            self.meet_new_colours(&samples, memory);
        }
        let costs = self.costs(&samples, memory);
        self.previous = samples;
        self.in_view = self.stories.iter().any(|story| costs.share_wrong(&story.board) < MOST_WRONG);
        if self.in_view && self.repeats < MOST_REPEATS {
            self.advance(&costs, memory.colours.len());
        }
        self.in_view
    }

    fn costs(&self, samples: &Samples, memory: &Memory) -> Costs {
        let colours = (0..=u8::MAX).take(memory.colours.len()).map(|colour| Some(Cell::Colour(colour)));
        let of_content = |wanted: Content| {
            let cost = |tube: usize, level: usize| {
                let distance = samples[tube][level].map(Lab::from_srgb).map_or(f32::INFINITY, |lab| {
                    let bare = if wanted.is_none() { self.backdrop.distance(tube, level, lab) } else { f32::INFINITY };
                    self.appearance.nearest(lab, |content| content == wanted).min(bare)
                });
                ((distance - COST_RANGE.0) / (COST_RANGE.1 - COST_RANGE.0)).clamp(0.0, 1.0)
            };
            let of_tube = |tube: usize| (0..samples[tube].len()).map(|level| cost(tube, level)).collect();
            (wanted, (0..samples.len()).map(of_tube).collect())
        };
        Costs(colours.chain([None, Some(Cell::Hidden)]).map(of_content).collect())
    }

    /// Adds the look of each uncovered cell that is like no colour so far.
    fn meet_new_colours(&mut self, samples: &Samples, memory: &mut Memory) {
        for (tube, level) in self.stories.first().map(|story| unnamed(&story.board)).unwrap_or_default() {
            let known: Vec<u8> = (0..=u8::MAX).take(memory.colours.len()).collect();
            if let Some(srgb) = samples[tube][level].filter(|_| known.len() < MOST_COLOURS)
                && self.appearance.name_uncovered(&known, true, (tube, level), srgb) == Some(Uncovered::New)
            {
                let colour = memory.add_colour(&known, srgb);
                self.appearance.note(tube, level, Some(Cell::Colour(colour)), srgb);
            }
        }
    }

    fn advance(&mut self, costs: &Costs, colours: usize) {
        let mut next = Vec::new();
        for story in &self.stories {
            let staying = costs.of(&story.board);
            next.push(Story { cost: story.cost + staying, ..story.clone() });
            // A change is only considered in a frame that speaks for it.
            let mut consider = |board: Board, pour: Option<Pour>, price: f32| {
                let cost = costs.of(&board);
                if cost < staying {
                    let pours =
                        pour.map_or_else(|| story.pours.clone(), |pour| Rc::new([&story.pours[..], &[pour]].concat()));
                    next.push(Story { board, pours, cost: story.cost + cost + price });
                }
            };
            for (pour, rule) in story.board.legal_pours().flat_map(|pour| [(pour, Rule::Water), (pour, Rule::Ball)]) {
                let mut board = Board { rule, ..story.board.clone() };
                let amount = board.pour(pour);
                if rule == story.board.rule {
                    consider(board, Some(pour), POUR_COST);
                } else if amount != story.board.amount(pour) {
                    consider(board, Some(pour), POUR_COST + OTHER_RULE_COST);
                }
            }
            for (tube, level) in unnamed(&story.board) {
                for colour in (0..=u8::MAX).take(colours) {
                    let mut board = story.board.clone();
                    board.tubes[tube].cells[level] = Cell::Colour(colour);
                    consider(board, None, UNNAMED_COST.1);
                }
            }
        }
        next.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (least, mut boards) = (next.first().map_or(0.0, |story| story.cost), HashSet::new());
        self.stories = next.into_iter().filter(|story| boards.insert(story.board.clone())).take(KEPT).collect();
        self.stories.iter_mut().for_each(|story| story.cost -= least);
    }
}

/// The tops that a pour has uncovered and that have no colour yet.
fn unnamed(board: &Board) -> Vec<(usize, usize)> {
    let tops = board.tubes.iter().enumerate().filter(|(_, tube)| tube.cells.last() == Some(&Cell::Hidden));
    tops.map(|(index, tube)| (index, tube.cells.len() - 1)).collect()
}
