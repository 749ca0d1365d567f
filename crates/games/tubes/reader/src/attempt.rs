//! From one guess at the tubes to its readings, each with everything that is doubtful about it.

use geometry::{Picture, Point};
use puzzle::{Board, Cell};

use crate::capacity::is_subdivided;
use crate::choice::proposals;
use crate::column::Column;
use crate::evidence::{Evidence, Flaw};
use crate::glass::{Glass, SMALLEST_CELL};
use crate::icons::{Icon, icon_in, is_calm};
use crate::layout::{Layout, Reach};
use crate::levels::floor;
use crate::matching::Found;
use crate::picking::holds_colour;
use crate::proposal::{self, Proposal};
use crate::reading::{Cause, Colour, DoubtfulCell, Reading, TubeShape};
use crate::scene::{Scene, UNIT};
use crate::stats::{apart, best, median, quantile, vividness};
use crate::trace::{Trace, draw_layout};

/// Two tubes could be anything.
const FEWEST_TUBES: usize = 3;

/// One reading of one set of tubes.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub reading: Reading,
    pub evidence: Evidence,
    /// The cells whose colours do not make whole tubefuls.
    miscounted: Vec<DoubtfulCell>,
    misfits: usize,
    /// What no score can outweigh, because part of the board may be out of sight.
    pub objections: Vec<DoubtfulCell>,
    /// Whether fewer cells a tube would look the same.
    pub capacity_is_open: bool,
    pub dimmed: bool,
    /// Positive if the tubes look the right way up; 1 is beyond doubt.
    pub uprightness: f32,
    /// The middles of the tubes that are padlocked, or were weighed and left out.
    pub set_aside: Vec<Point<Picture>>,
    /// The middles of places that may be tubes, and how well each fits.
    pub unclear: Vec<(Point<Picture>, f32)>,
    glared: Vec<(usize, usize)>,
    poor_picture: Option<Cause>,
}

impl Attempt {
    /// The best few readings of a scene.
    pub fn all_of(scene: &Scene, reach: Reach, trace: &mut Trace) -> Vec<Self> {
        let Some(mut layout) = Layout::of(scene, reach, trace) else { return Vec::new() };
        trace.picture("outline", || draw_layout(scene, &layout));
        if !(FEWEST_TUBES..=puzzle::MAX_TUBES).contains(&layout.tubes.len()) {
            return Vec::new();
        }
        let columns: Vec<Column> = layout.tubes.iter().map(|&tube| Column::new(scene, &layout, tube)).collect();
        let (calm, floor) = (is_calm(&columns), floor(&columns, layout.outline.height as f32));
        let is_padlocked = |place: &Found| {
            !holds_colour(scene, place) && icon_in(&Column::new(scene, &layout, *place), calm, floor) != Icon::None
        };
        let (padlocked, unclear): (Vec<Found>, Vec<Found>) =
            layout.unclear.iter().partition(|place| is_padlocked(place));
        layout.unclear = unclear;
        let icons = |above: f32| columns.iter().map(|column| icon_in(column, calm, above)).collect();
        let brightness = brightness(&columns);
        let tubes = Tubes { scene, layout: &layout, columns: &columns, padlocked: &padlocked, brightness };
        let proposals = proposals(&columns, &icons, &layout.outline, floor, trace);
        let attempts = |proposal: &Proposal| {
            let glass = Glass::new(scene, &layout, &columns, proposal);
            let suspect = glass.suspect().filter(|&tube| proposal.adds_up() && !proposal.padlocked[tube]);
            let ways = std::iter::once(None).chain(suspect.map(Some));
            ways.filter_map(|dropped| tubes.attempt(proposal, &glass, dropped)).collect::<Vec<_>>()
        };
        proposals.iter().flat_map(attempts).collect()
    }

    pub fn adds_up(&self) -> bool {
        self.miscounted.is_empty()
    }

    pub fn score(&self) -> f32 {
        proposal::score(&self.evidence, self.misfits, &self.reading.board)
    }

    /// Whether this is no level with a few cells misread, but an advert, a menu or a thumbnail.
    pub fn is_beyond_correction(&self) -> bool {
        /// One wrong cell upsets its own colour and another, and may be a colour too many.
        const MISFITS_OF_ONE_CELL: usize = 3;
        /// Two usual tubefuls. The letters of a heading make fewer.
        const FEWEST_CELLS: usize = 8;
        let board = &self.reading.board;
        let cells = proposal::cell_count(board);
        let is_mostly_wrong = self.misfits > MISFITS_OF_ONE_CELL && 2 * self.miscounted.len() > cells;
        let has_nothing_to_sort = board.borders() == 0 && !board.has_hidden();
        let has_few_colours = board.tubes.len() > 4 * self.reading.colours.len() && !board.has_hidden();
        let has_few_cells = cells < FEWEST_CELLS.max(2 * self.reading.colours.len());
        has_few_colours || has_few_cells || !self.adds_up() && (is_mostly_wrong || has_nothing_to_sort)
    }

    /// A line for the trace.
    pub fn summary(&self) -> String {
        let fills: Vec<usize> = self.reading.board.tubes.iter().map(|tube| tube.cells.len()).collect();
        let flaws = self.evidence.dearest().into_iter().take(5).map(|(flaw, cost, _)| format!(" {flaw:?} {cost:.1}"));
        let (colours, miscounted) = (self.reading.colours.len(), self.miscounted.len());
        let (score, upright, flaws) = (self.score(), self.uprightness, flaws.collect::<String>());
        format!("score {score:.1}, upright {upright:.1}: {fills:?}, {colours} colours, {miscounted} miscounted;{flaws}")
    }

    /// The places to check, with the gravest cause first. A close rival reads the `disputed` ones otherwise.
    pub fn doubts(&self, disputed: Vec<DoubtfulCell>) -> Vec<DoubtfulCell> {
        let anywhere = |cause| vec![DoubtfulCell { tube: 0, level: 0, cause }];
        let flaws = self.evidence.dearest();
        let dearest = flaws.iter().take_while(|flaw| 2.0 * flaw.1 > flaws[0].1).map(|flaw| flaw.2).collect();
        let open = if self.capacity_is_open { anywhere(Cause::Capacity) } else { Vec::new() };
        let sources = [self.miscounted.clone(), open, disputed, dearest, anywhere(Cause::Count)];
        let mut doubts = self.objections.clone();
        for mut doubt in sources.into_iter().find(|source| !source.is_empty()).into_iter().flatten() {
            if matches!(doubt.cause, Cause::Count | Cause::CloseColours) {
                let glare = self.glared.contains(&(doubt.tube, doubt.level)).then_some(Cause::Glare);
                doubt.cause = glare.or(self.poor_picture).unwrap_or(doubt.cause);
            }
            if doubts.iter().all(|other| (other.tube, other.level) != (doubt.tube, doubt.level)) {
                doubts.push(doubt);
            }
        }
        doubts
    }
}

/// What all the readings of one scene share.
struct Tubes<'a> {
    scene: &'a Scene,
    layout: &'a Layout,
    columns: &'a [Column<'a>],
    /// Padlocked places that are not among the columns.
    padlocked: &'a [Found],
    brightness: f32,
}

impl Tubes<'_> {
    /// The reading of a proposal, without the empty tube `dropped`.
    fn attempt(&self, proposal: &Proposal, glass: &Glass, dropped: Option<usize>) -> Option<Attempt> {
        let Self { scene, layout, columns, .. } = *self;
        let (locked, kept): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).filter(|&tube| Some(tube) != dropped).partition(|&tube| proposal.padlocked[tube]);
        if kept.len() < FEWEST_TUBES {
            return None;
        }
        // A tube that is left out is stood in for by the next.
        let renumbered = |tube: usize| kept.partition_point(|&other| other < tube).min(kept.len() - 1);
        let moved = |doubt: &DoubtfulCell| DoubtfulCell { tube: renumbered(doubt.tube), ..*doubt };
        let lifted = layout.lifted().filter(|lifted| !proposal.padlocked[lifted.0]);
        let shape = |&tube: &usize| {
            let drop = lifted.filter(|lifted| lifted.0 == tube).map_or(0, |lifted| lifted.1);
            shape_of(scene, layout, &columns[tube], proposal, proposal.board.tubes[tube].capacity, drop as f32)
        };
        let srgb: Vec<[u8; 3]> =
            proposal.colours.iter().map(|colour| colour.map(|level| level.round() as u8)).collect();
        let tubes = kept.iter().map(|&tube| proposal.board.tubes[tube].clone()).collect();
        let reading = Reading {
            board: Board { rule: proposal.board.rule, tubes },
            colours: vision::name_colours(&srgb)
                .into_iter()
                .zip(srgb)
                .map(|(name, srgb)| Colour { name, srgb })
                .collect(),
            tubes: kept.iter().map(shape).collect(),
            lifted: proposal.hovering.or(lifted.map(|lifted| lifted.0)).map(renumbered),
        };
        let mut evidence = proposal.evidence.clone();
        let left_out = glass.left_out(dropped);
        let mut objections = glass.weigh(dropped, &left_out, &mut evidence);
        if proposal.adds_up() && reading.board.validate().is_err() {
            objections.push(DoubtfulCell {
                tube: locked.first().copied().or(dropped).unwrap_or_default(),
                level: 0,
                cause: Cause::UnclearTube,
            });
        }
        evidence.renumber(renumbered);
        let room: usize = reading.board.tubes.iter().map(puzzle::Tube::room).sum();
        evidence.note_at(Flaw::LittleRoom, room < 2 * proposal.capacity, (kept.len() - 1, 0));
        let middle = |tube: &Found| glass.middle_of(tube);
        Some(Attempt {
            reading,
            evidence,
            miscounted: proposal.miscounted.iter().map(moved).collect(),
            misfits: proposal.misfits,
            objections: objections.iter().map(moved).collect(),
            capacity_is_open: is_subdivided(proposal),
            dimmed: is_dimmed(scene, columns, proposal, self.brightness),
            uprightness: uprightness(layout, columns, proposal),
            set_aside: locked
                .iter()
                .chain(&dropped)
                .map(|&tube| &layout.tubes[tube])
                .chain(self.padlocked)
                .map(middle)
                .collect(),
            unclear: left_out.iter().map(|(place, likeness)| (middle(place), *likeness)).collect(),
            glared: proposal.glared.iter().map(|&(tube, level)| (renumbered(tube), level)).collect(),
            poor_picture: poor_picture(scene, columns, self.brightness),
        })
    }
}

fn shape_of(
    scene: &Scene,
    layout: &Layout,
    column: &Column,
    proposal: &Proposal,
    capacity: usize,
    drop: f32,
) -> TubeShape {
    let at = |out: f32, up: f32| {
        let (x, y) = column.place(out, up);
        scene.in_picture(x, y + drop)
    };
    let (side, top) = (layout.outline.radius as f32, column.height);
    TubeShape {
        centre: at(0.0, top / 2.0),
        outline: [at(-side, top), at(side, top), at(side, 0.0), at(-side, 0.0)],
        slots: (0..capacity).map(|level| at(0.0, proposal.comb.middle(level))).collect(),
    }
}

/// The level of the brightest part of a usual filled tube.
fn brightness(columns: &[Column]) -> f32 {
    let of_tube = |column: &Column| {
        let row =
            |up: usize| (-16..=16).map(move |out| column.colour(out as f32, up as f32).into_iter().fold(0.0, f32::max));
        quantile((0..column.height as usize).step_by(3).flat_map(row), 0.96)
    };
    quantile(columns.iter().map(of_tube), 0.6)
}

/// What is wrong with the picture as a whole, if anything.
fn poor_picture(scene: &Scene, columns: &[Column], brightness: f32) -> Option<Cause> {
    // A sharp boundary makes most of its step within two rows.
    let sharpness = columns.iter().flat_map(|column| {
        let steps = column.profile.windows(9).map(|rows| (apart(rows[0], rows[8]), apart(rows[3], rows[5])));
        best(steps, |step| step.1).map(|((whole, middle), _)| middle / whole.max(1.0))
    });
    if f64::from(UNIT) * scene.view.step() < 1.6 * SMALLEST_CELL {
        Some(Cause::TooSmall)
    } else if brightness < 110.0 {
        Some(Cause::TooDark)
    } else {
        (median(sharpness) < 0.45).then_some(Cause::Blurred)
    }
}

/// Whether the board is much darker than something in front of it, as behind a dialog.
fn is_dimmed(scene: &Scene, columns: &[Column], proposal: &Proposal, brightness: f32) -> bool {
    /// No game's liveliest colour is darker than this level.
    const DARKEST_BOARD: f32 = 72.0;
    /// Nor is it nearer to grey than this, which still tells when glare lightens a dimmed board.
    const DRABBEST_BOARD: f32 = 42.0;
    let board = quantile(proposal.colours.iter().map(|colour| colour.iter().copied().fold(0.0, f32::max)), 0.75);
    let span = |of: &dyn Fn(&Column) -> i32| {
        columns.iter().map(of).min().unwrap_or(0)..columns.iter().map(of).max().unwrap_or(0)
    };
    let (across, down) = (span(&|column| column.tube.x), span(&|column| column.tube.y));
    let rows = (down.start - 9 * UNIT as i32..down.end + 5 * UNIT as i32).step_by(2);
    let around = rows.flat_map(|y| {
        across.clone().step_by(2).map(move |x| scene.colour(x as f32, y as f32).into_iter().fold(0.0, f32::max))
    });
    let drab = proposal.colours.iter().all(|&colour| vividness(colour) < DRABBEST_BOARD) && proposal.colours.len() > 1;
    drab || board < DARKEST_BOARD || board.max(brightness) < 0.6 * quantile(around, 0.995)
}

fn uprightness(layout: &Layout, columns: &[Column], proposal: &Proposal) -> f32 {
    let tubes = &proposal.board.tubes;
    if tubes.iter().any(|tube| !tube.cells.is_empty() && tube.room() > 0 || tube.cells.contains(&Cell::Hidden)) {
        return 1.0;
    }
    // The gap between the contents and the glass is at the top.
    let gaps = columns.iter().zip(tubes).filter(|(_, tube)| tube.room() == 0).map(|(column, tube)| {
        let bounds = &proposal.comb.bounds;
        let [bottom, top] =
            [0, tube.capacity - 1].map(|level| column.inside(bounds[level] + 5.0, bounds[level + 1] - 5.0));
        let below = column.profile.iter().position(|&row| apart(row, bottom) < 14.0).unwrap_or(0);
        column.profile.iter().rev().position(|&row| apart(row, top) < 14.0).unwrap_or(0) as f32 - below as f32
    });
    let open_above = if layout.outline.mouth.is_empty() { 0.5 } else { 0.0 };
    // Games deal the empty tubes last.
    let empty_last = f32::from(tubes[tubes.len() - 1].cells.is_empty()) - f32::from(tubes[0].cells.is_empty());
    (median(gaps) / (0.4 * UNIT)).clamp(-1.0, 1.0) + layout.outline.uprightness() + open_above + 0.4 * empty_last
}
