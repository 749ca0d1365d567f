//! What speaks against a set of tubes. An empty or a finished tube can be missed or invented without upsetting the
//! counts, so only its glass and its place can tell.

use geometry::{Picture, Point};

use crate::column::Column;
use crate::evidence::{Evidence, Flaw};
use crate::layout::Layout;
use crate::matching::Found;
use crate::picking::{holds_colour, share_a_row};
use crate::proposal::Proposal;
use crate::reading::{Cause, DoubtfulCell};
use crate::scene::{Scene, UNIT};
use crate::stats::{best, median};

/// A cell narrower than this in the picture, in pixels, is too small to trust.
pub(crate) const SMALLEST_CELL: f64 = 9.0;
/// The logarithm of the ratio by which the boldness of one game's glass varies with what is behind it.
const SAME_GLASS: f32 = 0.7;

/// The tubes of a scene, with the glass that one proposal leaves bare.
pub(crate) struct Glass<'a> {
    scene: &'a Scene,
    layout: &'a Layout,
    columns: &'a [Column<'a>],
    empty: Vec<usize>,
    bare_walls: Vec<Option<[f32; 2]>>,
}

impl<'a> Glass<'a> {
    pub fn new(scene: &'a Scene, layout: &'a Layout, columns: &'a [Column<'a>], proposal: &Proposal) -> Self {
        let fill = |tube: usize| proposal.board.tubes[tube].cells.len();
        let bare = |tube: usize| columns[tube].bare_walls(proposal.comb.bounds.get(fill(tube))? + 4.0);
        let empty = (0..columns.len()).filter(|&tube| fill(tube) == 0).collect();
        Self { scene, layout, columns, empty, bare_walls: (0..columns.len()).map(bare).collect() }
    }

    /// The logarithm of how much bolder or fainter some walls are than the bare glass of every tube but `own`.
    fn oddness(&self, walls: Option<[f32; 2]>, own: Option<usize>) -> f32 {
        let others = || self.bare_walls.iter().enumerate().filter(|it| Some(it.0) != own).filter_map(|it| *it.1);
        let usual = median(others().flatten()).ln_1p();
        let walls = walls.filter(|_| others().next().is_some()).into_iter().flatten();
        walls.map(|wall| (wall.ln_1p() - usual).abs()).fold(0.0, f32::max)
    }

    /// The empty tube whose glass is so unlike the rest that it may be stripes, or the screen's edge.
    pub fn suspect(&self) -> Option<usize> {
        let oddest = best(self.empty.iter().copied(), |&tube| self.oddness(self.bare_walls[tube], Some(tube)));
        oddest.filter(|&(_, oddness)| oddness > SAME_GLASS).map(|(tube, _)| tube)
    }

    /// The places that are left out, `dropped` among them, and how much each looks like one more tube.
    pub fn left_out(&self, dropped: Option<usize>) -> Vec<(Found, f32)> {
        let places = self.layout.unclear.iter().chain(dropped.map(|tube| &self.layout.tubes[tube]));
        let likeness = |place: &Found| {
            let walls = Column::new(self.scene, self.layout, *place).bare_walls(0.0);
            let oddness = self.oddness(walls.filter(|_| !holds_colour(self.scene, place)), dropped);
            place.likeness() * (SAME_GLASS - oddness).exp().min(1.0)
        };
        places.map(|place| (*place, likeness(place))).collect()
    }

    pub fn middle_of(&self, tube: &Found) -> Point<Picture> {
        let (x, y) = tube.axis(tube.height as f32 / 2.0);
        self.scene.in_picture(x, y)
    }

    /// Notes the flaws of every tube but `dropped`, and of the places `left_out`. Returns what no score can outweigh.
    pub fn weigh(
        &self,
        dropped: Option<usize>,
        left_out: &[(Found, f32)],
        evidence: &mut Evidence,
    ) -> Vec<DoubtfulCell> {
        let Self { scene, layout, columns, .. } = *self;
        let mut objections: Vec<(usize, Cause)> = Vec::new();
        for (place, likeness) in left_out {
            let nearness = |&tube: &usize| {
                -f32::hypot((layout.tubes[tube].x - place.x) as f32, (layout.tubes[tube].y - place.y) as f32)
            };
            let (tube, _) = best(0..columns.len(), nearness).unwrap_or_default();
            evidence.note_at(Flaw::UnclearTube, *likeness, (tube, 0));
            let is_at_edge = [-0.5, 0.5].iter().any(|side| !scene.shows(place.x as f32 + side * UNIT, place.y as f32));
            if is_at_edge && layout.tubes.iter().any(|tube| share_a_row(tube, place)) {
                objections.push((tube, Cause::CutOff));
            }
        }
        let shares_walls = layout.spacing < 2.0 * (layout.outline.radius + 1) as f32;
        evidence.note_at(Flaw::SharedWalls, shares_walls, (columns.len() - 1, 0));
        self.weigh_rows(dropped, evidence);
        let usual_overshoot = median(layout.tubes.iter().map(|tube| tube.bold_overshoot));
        for (tube, column) in columns.iter().enumerate().filter(|it| Some(it.0) != dropped) {
            let is_empty = self.empty.contains(&tube);
            evidence.note_at(
                if is_empty { Flaw::FaintTube } else { Flaw::FaintFilledTube },
                1.0 - column.tube.fit(),
                (tube, 0),
            );
            let corners =
                [-column.core, column.core].map(|out| [0.0, 0.95].map(|up| column.place(out, up * column.height)));
            if corners.as_flattened().iter().any(|&(x, y)| !scene.shows(x, y)) {
                objections.push((tube, Cause::CutOff));
            }
            let endless = if is_empty { Flaw::Endless } else { Flaw::EndlessFilled };
            evidence.note_at(endless, column.tube.bold_overshoot - usual_overshoot, (tube, 0));
            if is_empty {
                self.weigh_empty(tube, evidence);
            }
        }
        objections.extend(layout.before_a_gap().map(|tube| (tube, Cause::UnclearTube)));
        if f64::from(UNIT) * scene.view.step() < SMALLEST_CELL {
            objections.push((0, Cause::TooSmall));
        }
        objections.into_iter().map(|(tube, cause)| DoubtfulCell { tube, level: 0, cause }).collect()
    }

    fn weigh_rows(&self, dropped: Option<usize>, evidence: &mut Evidence) {
        let tubes: Vec<(usize, &Found)> =
            self.layout.tubes.iter().enumerate().filter(|it| Some(it.0) != dropped).collect();
        let rows: Vec<&[(usize, &Found)]> = tubes.chunk_by(|a, b| share_a_row(a.1, b.1)).collect();
        let ends = |row: &[(usize, &Found)]| [row[0].1.x as f32, row[row.len() - 1].1.x as f32];
        for pair in rows.windows(2) {
            let ([left, right], [next_left, next_right]) = (ends(pair[0]), ends(pair[1]));
            let ((_, upper), (tube, lower)) = (pair[0][0], pair[1][0]);
            let offset = (left - next_left).abs().min((left + right - next_left - next_right).abs() / 2.0);
            let is_staggered = lower.top() < upper.y;
            evidence.note_at(
                Flaw::OddRow,
                if is_staggered { 0.0 } else { (offset / self.layout.spacing).min(0.5) },
                (tube, 0),
            );
        }
    }

    fn weigh_empty(&self, tube: usize, evidence: &mut Evidence) {
        let (own, place) = (&self.layout.tubes[tube], (tube, 0));
        evidence.note_at(Flaw::OddGlass, self.oddness(self.bare_walls[tube], Some(tube)), place);
        if let [next, after, ..] = self.layout.neighbours(own)[..] {
            let (gap, other) = ((next.x - own.x).abs(), (after.x - next.x).abs().min((after.x - own.x).abs()));
            evidence.note_at(Flaw::OddPlace, ((gap - other).abs() as f32 / UNIT).min(1.0), place);
        }
    }
}
