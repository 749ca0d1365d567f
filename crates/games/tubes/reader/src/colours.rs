//! The ways to give colours to the cells of one premise.

use puzzle::{Board, Cell, Rule};
use vision::Points;

use crate::column::Sample;
use crate::contents::{GREY, LEAST_INK, Places};
use crate::evidence::{Evidence, Flaw};
use crate::grouping::{Groups, Leeway, by_distance, by_tubefuls, weigh, without_counts};
use crate::light::{even_shades, plain_shade};
use crate::patterns::Patterns;
use crate::stats::{Rgb, mean_colour, median, quantile, vividness};

/// Glare of this much linear light, with white as 1, is blamed for a doubt.
const TELLING_GLARE: f32 = 0.03;

/// The filled cells of a board whose colours are still to be told.
pub(crate) struct Cells<'a> {
    /// With every cell hidden.
    pub blank: Board,
    /// The capacity of a tube of the usual height.
    pub capacity: usize,
    /// The tube and level of each cell in sight.
    pub places: Vec<(usize, usize)>,
    pub seen: Vec<&'a Sample>,
    pub hidden: Vec<&'a Sample>,
    pub has_symbols: bool,
}

/// One way to colour them.
pub(crate) struct Colouring {
    pub board: Board,
    pub colours: Vec<Rgb>,
    pub evidence: Evidence,
    /// The places whose colours do not make whole tubefuls, and those under a reflection.
    pub miscounted: Vec<(usize, usize)>,
    pub glared: Vec<(usize, usize)>,
    /// About how many cells would have to change for the counts to work out.
    pub misfits: usize,
}

impl Cells<'_> {
    /// Those that suit the counts, and the likeliest that ignores them if it is another. Each adds to `evidence`.
    pub fn colourings(&self, all: &Places, evidence: &Evidence) -> Vec<Colouring> {
        let (capacity, count) = (self.capacity, self.seen.len());
        let is_mixed = self.blank.tubes.iter().any(|tube| tube.capacity != capacity);
        let is_whole = (count + self.hidden.len()).is_multiple_of(capacity);
        if !is_whole && !is_mixed {
            let points = Points::new(&self.seen.iter().map(|cell| plain_shade(cell.colour)).collect::<Vec<_>>());
            return vec![self.coloured(without_counts(&points), &points, None, evidence)];
        }
        let mates = if self.hidden.is_empty() { capacity - 1 } else { 1 };
        let lit = |hidden: &[&Sample], colour: fn(&Sample) -> Rgb| {
            let (shades, glare) = even_shades(&self.seen, hidden, colour, all, mates);
            (Points::new(&shades[..count]), glare)
        };
        let (plain, glare) = lit(&self.hidden, |cell| cell.colour);
        // Unlike things may share a colour, and bear no mark on it.
        let may_share = || self.blank.rule == Rule::Ball && without_counts(&plain).iter().any(|it| it.len() > capacity);
        let patterns = (self.has_symbols || may_share()).then(|| Patterns::of(&self.seen));
        let mut spaces = vec![plain];
        // A picture of a thing has no one colour that rules it.
        spaces.extend(patterns.iter().map(|it| lit(&self.hidden, |cell| cell.mean).0.further(|a, b| it.between(a, b))));
        // So few colours show that the light is a guess, and another guess may group them otherwise.
        spaces.extend((glare.is_some() && self.hidden.len() > count / 2).then(|| lit(&[], |cell| cell.colour).0));

        let mut colourings = Vec::new();
        for points in &spaces {
            let mut groupings =
                if is_whole && self.hidden.is_empty() { by_tubefuls(points, capacity) } else { Vec::new() };
            if is_mixed || !self.hidden.is_empty() {
                groupings.extend(by_distance(points, |groups| self.board_of(groups).validate().is_ok()));
            }
            groupings.push(without_counts(points));
            colourings
                .extend(groupings.into_iter().map(|groups| self.coloured(groups, points, patterns.as_ref(), evidence)));
        }
        let glared = self.places.iter().zip(glare.into_iter().flatten()).filter(|(_, glare)| *glare > TELLING_GLARE);
        let glared: Vec<(usize, usize)> = glared.map(|(place, _)| *place).collect();
        colourings.iter_mut().for_each(|colouring| colouring.glared.clone_from(&glared));
        colourings
    }

    fn board_of(&self, groups: &Groups) -> Board {
        let mut board = self.blank.clone();
        for (number, group) in groups.iter().enumerate() {
            for (tube, level) in group.iter().map(|&cell| self.places[cell]) {
                board.tubes[tube].cells[level] = Cell::Colour(number as u8);
            }
        }
        board
    }

    fn coloured(
        &self,
        mut groups: Groups,
        points: &Points,
        patterns: Option<&Patterns>,
        evidence: &Evidence,
    ) -> Colouring {
        groups.sort_by_key(|group| group.iter().map(|&cell| self.places[cell]).min());
        let (board, mut evidence) = (self.board_of(&groups), evidence.clone());
        let is_valid = board.validate().is_ok();
        let colour =
            |group: &Vec<usize>| mean_colour(&group.iter().map(|&cell| self.seen[cell].colour).collect::<Vec<_>>());
        let colours: Vec<Rgb> = groups.iter().map(colour).collect();
        let fits_a_tube = |cells: usize| {
            board.tubes.iter().any(|tube| cells == tube.capacity || cells < tube.capacity && !self.hidden.is_empty())
        };
        let is_loose = !self.hidden.is_empty() || groups.iter().any(|group| !group.len().is_multiple_of(self.capacity));
        let spreads =
            weigh(points, &groups, &self.places, Leeway { is_loose, has_symbols: self.has_symbols }, &mut evidence);
        patterns.inspect(|patterns| patterns.weigh(&groups, &self.places, &mut evidence));

        let odd = || groups.iter().zip(&colours).filter(|(group, _)| !fits_a_tube(group.len()));
        let ink = |group: &Vec<usize>| quantile(group.iter().map(|&cell| self.seen[cell].ink), 0.0);
        let usual_ink = median(groups.iter().map(ink));
        let is_doubled = |group: &Vec<usize>| {
            !fits_a_tube(group.len()) && (is_valid || board.tubes.iter().all(|tube| group.len() > tube.capacity))
        };
        let (doubled, single): (Vec<usize>, Vec<usize>) = (0..groups.len()).partition(|&at| is_doubled(&groups[at]));
        let single_spread = single.iter().map(|&at| spreads[at]).reduce(f32::max);
        for (group, colour, spread) in doubled.iter().map(|&at| (&groups[at], colours[at], spreads[at])) {
            let place = self.places[group[0]];
            evidence.note_at(if doubled.len() == 1 { Flaw::LoneDouble } else { Flaw::Doubles }, true, place);
            evidence.note_at(Flaw::SymbolDouble, doubled.len() == 1 && self.has_symbols, place);
            evidence.note_at(Flaw::DoubleSpread, spread, place);
            evidence.note_at(Flaw::DoubleExcess, spread - single_spread.unwrap_or(spread), place);
            evidence.note_at(Flaw::Air, vividness(colour) < GREY && group.len() > self.capacity, place);
        }
        let is_buried = |&cell: &usize| self.places[cell].1 + 1 < board.tubes[self.places[cell].0].cells.len();
        for group in groups.iter().filter(|group| group.iter().all(is_buried)) {
            let bolder = (ink(group) - usual_ink).max(0.0) / (usual_ink + LEAST_INK);
            evidence.note_at(Flaw::MarkedColour, bolder.ln_1p(), self.places[group[0]]);
        }

        let mut miscounted = Vec::new();
        if !is_valid || groups.len() < 2 && self.hidden.is_empty() {
            let is_short = |group: &&Vec<usize>| !self.hidden.is_empty() || !group.len().is_multiple_of(self.capacity);
            let cells = odd().map(|(group, _)| group).filter(is_short).flatten();
            miscounted.extend(cells.map(|&cell| self.places[cell]));
            // Hidden cells leave the fault anywhere, but a colour seen only once is the likeliest to be false.
            let lone = groups.iter().filter(|group| group.len() == 1).map(|group| self.places[group[0]]);
            for fallback in [lone.collect(), self.places.clone()] {
                miscounted = if miscounted.is_empty() { fallback } else { miscounted };
            }
        }
        let off_whole =
            |group: &Vec<usize>| (group.len() % self.capacity).min(self.capacity - group.len() % self.capacity);
        let tubefuls = (self.seen.len() + self.hidden.len()) / self.capacity;
        let excess = if self.hidden.is_empty() { odd().map(|(group, _)| off_whole(group)).sum() } else { 0 };
        let misfits = if miscounted.is_empty() { 0 } else { excess.max(1) + groups.len().saturating_sub(tubefuls) };
        Colouring { board, colours, evidence, miscounted, misfits, glared: Vec::new() }
    }
}
