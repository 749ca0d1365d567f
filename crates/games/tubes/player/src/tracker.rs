//! The board of one level as it is believed to be, with all that is needed to check that against a look.

use std::time::Duration;

use engine::{Look, Report};
use geometry::{Glass, Point};
use puzzle::{Board, Cell, Pour};
use reader::Reading;
use serde::{Deserialize, Serialize};
use serde_json::json;
use vision::Lab;

use crate::appearance::{Appearance, Samples, Uncovered};
use crate::boards::{Slot, is_finished, may_be_won, uncovered};
use crate::habits::Habits;
use crate::judge::{Evidence, Expectation, Sight};
use crate::layout::TubeLayout;
use crate::memory::Memory;
use crate::possibilities::{Candidate, Possibilities};
use crate::selection::{SelectionEvidence, TubesAtRest};
use crate::timing::Timing;
use crate::win_screen::{GameScreen, LastPour};

/// Square millimetres round the board that may change between two looks of a game at rest: less than a drop.
const CALM_AREA: usize = 14;
/// Millimetres round the tubes in which a pouring one moves.
const FLIGHT_ROOM: f64 = 20.0;
/// The longest time between two looks whose likeness says that nothing moved.
const CALM_SPAN: Duration = Duration::from_millis(1500);
/// The chance that a selection is not what a whole reading makes of it.
const MISREAD_SELECTION: f64 = 0.1;
/// ΔE between two looks within which an uncovered cell has finished fading in.
const FADED_IN: f32 = 4.0;

/// What has been learnt of a game, and outlasts a level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ways {
    pub habits: Habits,
    pub timing: Timing,
    pub selection: SelectionEvidence,
    /// Whether a level is won only once no cell is masked, even if its colours are sorted.
    pub must_uncover: bool,
    /// The direction of the tubes' bottoms, once a pour has proved it.
    pub down: Option<Point<Glass>>,
    /// How many tubes the last level had, and how many cells its first tube held.
    #[serde(default)]
    pub last_size: Option<[usize; 2]>,
}

#[derive(Debug)]
pub(crate) struct Tracker {
    pub layout: TubeLayout,
    pub appearance: Appearance,
    pub possibilities: Possibilities,
    pub evidence: Evidence,
    pub memory: Memory,
    pub at_rest: TubesAtRest,
    pub screen: GameScreen,
    /// The level's first reading and its look, and that board in this level's colour numbers.
    pub first: (Reading, Look, Board),
    previous: Option<Look>,
    /// The colour of a cell that is being uncovered, in the look before.
    fading_in: Option<[u8; 3]>,
}

impl Tracker {
    pub fn new(reading: &Reading, look: &Look, habits: &Habits) -> Self {
        let mut memory = Memory::default();
        let board = memory.renumber(reading, None);
        let layout = TubeLayout::new(&reading.tubes, look);
        let mut tracker = Self {
            appearance: Appearance::new(&reading.tubes),
            possibilities: Possibilities::new(board.clone(), habits, &[(reading.lifted, 1.0)]),
            evidence: Evidence::default(),
            memory,
            at_rest: TubesAtRest::new(&layout.places),
            screen: GameScreen::of(look, &layout),
            first: (reading.clone(), look.clone(), board),
            layout,
            previous: None,
            fading_in: None,
        };
        tracker.doubt_selection();
        tracker.learn_looks(look, reading.lifted);
        tracker
    }

    pub fn board(&self) -> &Board {
        self.possibilities.board()
    }

    /// The board with the remembered cells filled in.
    pub fn known(&mut self) -> Board {
        self.memory.fill_in(self.possibilities.board())
    }

    pub fn expectation<'a>(&'a self, timing: &'a Timing) -> Expectation<'a> {
        let (possibilities, appearance) = (&self.possibilities, &self.appearance);
        Expectation { possibilities, appearance, overhung: &self.layout.overhung, timing }
    }

    pub fn judge(&mut self, timing: &Timing, sight: &Sight) -> crate::judge::Verdict {
        let mut evidence = std::mem::take(&mut self.evidence);
        let verdict = evidence.judge(&self.expectation(timing), sight);
        self.evidence = evidence;
        verdict
    }

    /// Whether another screen stands in the game's place. The few slots in view may match an advert by chance.
    pub fn is_replaced(&self, timing: &Timing, look: &Look, samples: &Samples) -> bool {
        self.expectation(timing).upheaval(samples).0 > 0.0
            && self.screen.is_covered(look)
            && !self.screen.lies_under(look)
    }

    /// The likeliest result of the taps since the last board seen, with its chance, if they should have poured.
    pub fn awaited(&self) -> Option<(usize, f64)> {
        self.possibilities.ranked().into_iter().find(|&(candidate, chance)| candidate != 0 && chance >= 0.1)
    }

    /// The same, if that result may end the level.
    pub fn awaited_win(&self) -> Option<(usize, f64)> {
        self.awaited().filter(|&(candidate, _)| may_be_won(&self.possibilities.candidates[candidate].board))
    }

    /// Whether a board is sorted, counting the hidden cells that are known.
    pub fn is_sorted(&self, board: &Board) -> bool {
        self.memory.clone().fill_in(board).is_sorted()
    }

    fn last_pour<'a>(&'a self, look: &'a Look, samples: &'a Samples) -> Option<(Pour, LastPour<'a>)> {
        let Candidate { board: after, pours } = &self.possibilities.candidates[self.awaited_win()?.0];
        Some((*pours.last()?, LastPour { before: self.board(), after, samples, layout: &self.layout, look }))
    }

    /// The pour that may end the level, if its cells are still in their source. That shows in any light.
    pub fn unmade_last_pour(&self, look: &Look, samples: &Samples) -> Option<Pour> {
        self.last_pour(look, samples).filter(|(_, seen)| seen.is_unmade()).map(|(pour, _)| pour)
    }

    /// Whether the pour that sorts the board shows as made, in any light.
    pub fn shows_sorted(&self, look: &Look, samples: &Samples) -> bool {
        self.last_pour(look, samples).is_some_and(|(_, seen)| seen.after.is_sorted() && seen.is_made())
    }

    /// Whether the game has answered the last tap with a screen of its own, and nothing shows that it did not pour.
    /// `is_its_own` if an earlier look has shown whose screen it is.
    pub fn shows_win_screen(&self, look: &Look, samples: &Samples, is_its_own: bool) -> bool {
        look.obstruction().is_none()
            && self.awaited_win().is_some()
            && self.unmade_last_pour(look, samples).is_none()
            && (is_its_own || self.screen.lies_under(look))
    }

    pub fn sight(&mut self, look: &Look) -> Sight {
        let area = self.layout.area().unwrap_or(look.area()).grown(FLIGHT_ROOM);
        let previous = self.previous.replace(look.clone()).filter(|previous| {
            look.time() < previous.time() + CALM_SPAN && look.view().changed_within(previous.view(), area) <= CALM_AREA
        });
        let is_disturbed = self.awaited().is_some_and(|(candidate, _)| {
            let candidate = &self.possibilities.candidates[candidate];
            let tubes = candidate.pours.iter().flat_map(|pour| [pour.from, pour.to]);
            tubes.into_iter().any(|tube| self.at_rest.is_disturbed(tube, look.view()))
        });
        let samples = self.layout.sample(&self.appearance, look);
        Sight { time: look.time(), samples, calm_since: previous.map(|look| look.time()), is_disturbed }
    }

    /// Weighs each selection by how its tube stands out in a look.
    pub fn weigh_signs(&mut self, evidence: &SelectionEvidence, look: &Look) {
        let signs: Vec<_> = (0..self.layout.places.len()).map(|tube| self.at_rest.sign(tube, look.view())).collect();
        let likelihoods = evidence.likelihoods(&signs);
        tracing::debug!(?signs, ?likelihoods, "selection");
        self.possibilities.weigh(|selected| selected.map_or(1.0, |tube| likelihoods[tube]));
    }

    /// Allows that any tube, or none, is selected.
    pub fn doubt_selection(&mut self) {
        let tubes = (0..self.board().tubes.len()).filter(|&tube| !is_finished(self.board(), tube));
        let selections: Vec<_> = tubes.clone().map(Some).chain(tubes.map(|_| None)).chain([None]).collect();
        self.possibilities.allow(&selections, MISREAD_SELECTION);
    }

    /// Takes a look for how the board should look, but for a tube that is lifted and what it covers.
    pub fn learn_looks(&mut self, look: &Look, lifted: Option<usize>) {
        let samples = self.layout.sample(&self.appearance, look);
        let samples = lifted.into_iter().fold(samples, |samples, tube| self.layout.without_lifted(samples, tube));
        self.appearance.learn(self.possibilities.board(), &samples);
        (0..samples.len())
            .filter(|&tube| Some(tube) != lifted)
            .for_each(|tube| self.at_rest.remember(tube, look.view()));
        self.screen.remember(look);
    }

    /// Starts the looks afresh, on tubes that stand as `layout`, in light that may be new.
    pub fn relearn(&mut self, layout: TubeLayout, look: &Look, lifted: Option<usize>) {
        let blind = std::mem::take(&mut self.appearance.blind);
        self.appearance = Appearance::new(&layout.shapes);
        self.appearance.blind = blind;
        (self.at_rest, self.screen) = (TubesAtRest::new(&layout.places), GameScreen::of(look, &layout));
        self.layout = layout;
        self.learn_looks(look, lifted);
    }

    /// Takes a candidate for the truth, showing as `board`. Gives its pours.
    pub fn settle(&mut self, candidate: usize, board: Board, habits: &mut Habits) -> Vec<Pour> {
        let pours = self.possibilities.candidates[candidate].pours.clone();
        // Hidden cells that left with a run have its colour.
        if let [Pour { from, .. }] = pours[..]
            && let cells = &self.possibilities.board().tubes[from].cells
            && let Some(&Cell::Colour(colour)) = cells.last()
        {
            let gone = (board.tubes[from].cells.len()..cells.len()).filter(|&level| cells[level] == Cell::Hidden);
            gone.for_each(|level| self.memory.note(from, level, colour));
        }
        self.memory.note_uncovered(&self.possibilities.candidates[candidate].board, &board);
        pours.iter().flat_map(|pour| [pour.from, pour.to]).for_each(|tube| self.at_rest.poured(tube));
        self.possibilities.settle(candidate, board, habits);
        self.evidence.note_settled();
        self.fading_in = None;
        pours
    }

    /// A candidate with the cell that it uncovers named, once that is plain.
    pub fn with_uncovered(&mut self, candidate: usize, samples: &Samples) -> Option<Board> {
        let mut board = self.possibilities.candidates[candidate].board.clone();
        let Some((tube, level)) = uncovered(&board) else { return Some(board) };
        let srgb = samples[tube][level]?;
        if Lab::from_srgb(self.fading_in.replace(srgb)?).distance(Lab::from_srgb(srgb)) > FADED_IN {
            return None;
        }
        board.tubes[tube].cells[level] = Cell::Colour(self.name_uncovered(&board, (tube, level), srgb)?);
        board.validate().is_ok().then_some(board)
    }

    fn name_uncovered(&mut self, board: &Board, (tube, level): Slot, srgb: [u8; 3]) -> Option<u8> {
        let met = self.memory.colours_met(board);
        // A colour that is remembered from before a restart or a change of light has no look to compare with.
        let (seen, unseen): (Vec<u8>, Vec<u8>) = met.iter().partition(|&&colour| self.appearance.has_seen(colour));
        let cells: usize = board.tubes.iter().map(|tube| tube.cells.len()).sum();
        let more_exist = seen.len() * board.tubes.iter().map(|tube| tube.capacity).min()? < cells;
        let recalled = self.memory.recall(tube, level).filter(|colour| unseen.contains(colour));
        let named = self.appearance.name_uncovered(&seen, more_exist, (tube, level), srgb)?;
        tracing::debug!(tube, level, ?srgb, ?named, ?recalled, "uncovered");
        Some(match (named, recalled) {
            (Uncovered::Known(colour), Some(recalled)) => {
                self.memory.merge(recalled, colour);
                colour
            }
            (Uncovered::Known(colour), None) | (Uncovered::New, Some(colour)) => colour,
            (Uncovered::New, None) => {
                self.memory.likest(unseen.into_iter(), srgb).unwrap_or_else(|| self.memory.add_colour(&met, srgb))
            }
        })
    }

    /// Takes the run that the game will not pour for the next likeliest colour, if hidden cells leave the counts room for
    /// that: only then can the reader have mistaken it.
    pub fn with_other_colour(&self, Pour { from, to }: Pour) -> Option<Board> {
        let (board, source) = (self.board(), &self.board().tubes[from]);
        let (top, run, refused) =
            (source.cells.len().checked_sub(1)?, source.top_run(), *board.tubes[to].cells.last()?);
        let others = self.appearance.likeliest(from, top, self.memory.colours_met(board));
        let recoloured = others.into_iter().map(Cell::Colour).filter(|&other| other != refused).map(|other| {
            let mut changed = board.clone();
            changed.tubes[from].cells[top + 1 - run..].fill(other);
            changed
        });
        recoloured.into_iter().find(|changed| changed.validate().is_ok())
    }

    /// Reports the whole board.
    pub fn announce(&self, habits: &Habits, report: &mut Report) {
        let centres = self.layout.shapes.iter().map(|shape| [shape.centre.x.round(), shape.centre.y.round()]);
        let board = self.memory.puzzle(&Board { rule: habits.rule(), ..self.board().clone() }, Some(centres.collect()));
        let met = self.memory.colours_met(self.board());
        announce(&board, met.iter().filter_map(|&number| self.memory.colours.get(usize::from(number))), report);
    }
}

pub(crate) fn announce<'a>(
    board: &puzzle::Puzzle,
    colours: impl Iterator<Item = &'a reader::Colour>,
    report: &mut Report,
) {
    let colours: Vec<_> = colours.map(|colour| (&colour.name, colour.srgb)).collect();
    let text = format!("Read {} tubes and {} colours", board.board.tubes.len(), colours.len());
    report.say("board", json!({"board": board, "colours": colours}), text);
}
