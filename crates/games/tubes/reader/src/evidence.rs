//! What speaks against a reading, and the one score that weighs it.
//!
//! Each flaw is measured from 0, for none, upwards. What it costs is a rising curve in `fitted`, which the `fit`
//! benchmark writes.

use crate::fitted::{CURVES, FLAWLESS};
use crate::reading::{Cause, DoubtfulCell};

macro_rules! flaws {
    ($($(#[doc = $doc:literal])+ $name:ident: $cause:ident,)+) => {
        /// A way in which a reading can fail to fit its picture, or be unlikely.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Flaw {
            $($(#[doc = $doc])+ $name,)+
        }

        /// Every flaw, with what the user is told of it.
        pub(crate) const FLAWS: &[(Flaw, Cause)] = &[$((Flaw::$name, Cause::$cause),)+];
    };
}

flaws! {
    /// How far a cell is from the rest of its colour, where the counts fix the size of every colour.
    Spread: Count,
    /// That distance, as a share of the distance to the next colour.
    Overlap: CloseColours,
    /// How near the two closest colours are.
    Closeness: CloseColours,
    /// The same for cells that bear symbols, whose colours a game need not keep apart, whatever the counts allow.
    SymbolCloseness: CloseColours,
    /// How much one colour varies, against the distance between those two.
    Noise: CloseColours,
    /// [`Flaw::Spread`] where the counts leave room: cells are hidden, or tubes differ in size.
    LooseSpread: CloseColours,
    /// The same for [`Flaw::Overlap`].
    LooseOverlap: CloseColours,
    /// The same for [`Flaw::Closeness`].
    LooseCloseness: CloseColours,
    /// The same for [`Flaw::Noise`].
    LooseNoise: CloseColours,
    /// How much further out the furthest cell is than the usual one, where the counts leave room.
    Outlier: CloseColours,
    /// How much the patterns of one colour's cells differ.
    MixedPatterns: CloseColours,
    /// One colour alone fills several tubes, as two close colours would seem to.
    LoneDouble: CloseColours,
    /// The same for cells that bear symbols.
    SymbolDouble: CloseColours,
    /// Several colours do.
    Doubles: CloseColours,
    /// How far the cells of such a colour spread.
    DoubleSpread: CloseColours,
    /// How much further that is than for the colours that fill one tube.
    DoubleExcess: CloseColours,
    /// A colour is grey and fills several tubes, as the air in them would.
    Air: Count,
    /// How few cells there are, since a few add up by luck in many a menu.
    FewCells: Count,
    /// How little the faintest top cell differs from the fullest empty place.
    FaintFill: Count,
    /// How much a cell under others looks like empty glass.
    BuriedAir: Count,
    /// How little an empty place looks like empty glass.
    Floating: Count,
    /// How unlike the backdrop and the headroom the empty glass is.
    StrangeGlass: Count,
    /// The same where there is only a tubeful of room, which may be one more colour.
    StrangeAir: Count,
    /// How far a top colour goes on past the boundary where it should end.
    Overflow: Count,
    /// How much a cell's upper and lower halves differ, as when it is cut across a boundary.
    Straddle: Count,
    /// The same for a ball, which may be a picture of something.
    UnevenBall: Count,
    /// The top place of each tube is taken for the surface of its liquid, seen from above.
    DeepSurface: Count,
    /// How near the cells are to being as much like balls as like liquid.
    UnclearRule: Count,
    /// Cells are hidden.
    Masks: Count,
    /// How faint the mark of a hidden cell is, against the marks on cells in sight.
    FaintMark: Count,
    /// How vivid the hidden cells are.
    VividMask: Count,
    /// How much a cell in sight looks like the hidden ones.
    LikeMask: Count,
    /// How much an empty place is marked like a hidden cell.
    MarkedAir: Count,
    /// How boldly one colour alone is marked, as hidden cells would be.
    MarkedColour: Count,
    /// How badly the marks of stacked hidden cells repeat at the pitch of the cells.
    OutOfStep: Count,
    /// How much better those marks repeat at another pitch.
    MissedMasks: Capacity,
    /// The cost of the comb that cuts the tubes into levels.
    CombCost: Count,
    /// How much more that is than the best comb's.
    WorseComb: Capacity,
    /// The height of what is taken for a base under hidden cells, of which it may be one more.
    Base: Capacity,
    /// The capacity is not the usual four.
    OddCapacity: Capacity,
    /// No tube is full.
    NeverFull: Capacity,
    /// The room above the highest cell, in cells.
    Headroom: Capacity,
    /// Every run is a multiple of some length, so fewer cells would do.
    Subdivided: Capacity,
    /// The same, though marks seem to show each cell.
    SubdividedMarks: Capacity,
    /// The share of the boundaries between levels that shows in no tube.
    UnseenBounds: Capacity,
    /// How far the boundaries that show are from their places, where some do not show.
    MissedBounds: Capacity,
    /// How nearly another capacity fits them as well.
    OtherCapacity: Capacity,
    /// The tubes differ in capacity.
    MixedTubes: Capacity,
    /// A tube that no colour needs is one cell off the usual size, as a mismeasured one would be.
    OddSpare: Capacity,
    /// There is less than the usual two tubefuls of room, as if an empty tube had been missed.
    LittleRoom: UnclearTube,
    /// How far a row is from being centred or flush left, as when it has lost a tube.
    OddRow: UnclearTube,
    /// How badly the worst empty tube fits the outline.
    FaintTube: UnclearTube,
    /// The same for the others, whose cells show that they are there.
    FaintFilledTube: UnclearTube,
    /// How much bolder or fainter the glass of an empty tube is than that of the others.
    OddGlass: UnclearTube,
    /// How far an empty tube at the end of a row is out of step with the row.
    OddPlace: UnclearTube,
    /// How much further than the others the walls of an empty tube go on beyond its ends.
    Endless: UnclearTube,
    /// The same for a filled one, which may be taller than it is taken to be.
    EndlessFilled: Capacity,
    /// Neighbours share a wall. A guess beside a shine can pair each wall with the next tube's, and lose the last.
    SharedWalls: UnclearTube,
    /// How well the best place that was left out fits it.
    UnclearTube: UnclearTube,
    /// How good another reading was that had a tube where this one has none.
    OverlookedTube: UnclearTube,
    /// An empty tube holds something that may be a padlock.
    MaybePadlocked: UnclearTube,
    /// How much more boldly one place of an empty tube is marked than the rest of it, as by a padlock.
    LoneMark: UnclearTube,
    /// How much a padlock looks like a stack of hidden cells.
    MarkedPadlock: UnclearTube,
}

/// The size of each flaw of one reading, and the tube and level where it is worst.
#[derive(Clone, Debug)]
pub(crate) struct Evidence([(f32, (usize, usize)); FLAWS.len()]);

impl Default for Evidence {
    fn default() -> Self {
        Self([(0.0, (0, 0)); FLAWS.len()])
    }
}

impl Evidence {
    /// Notes a flaw of the whole board.
    pub fn note(&mut self, flaw: Flaw, size: impl Into<f32>) {
        self.note_at(flaw, size, (0, 0));
    }

    /// Notes a flaw at a tube and level. Only the worst of each kind counts.
    pub fn note_at(&mut self, flaw: Flaw, size: impl Into<f32>, place: (usize, usize)) {
        let (size, worst) = (size.into(), &mut self.0[flaw as usize]);
        if size > worst.0 {
            *worst = (size, place);
        }
    }

    pub fn forgive(&mut self, flaw: Flaw) {
        self.0[flaw as usize].0 = 0.0;
    }

    pub fn renumber(&mut self, tube: impl Fn(usize) -> usize) {
        self.0.iter_mut().for_each(|(_, place)| place.0 = tube(place.0));
    }

    pub fn sizes(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|flaw| flaw.0)
    }

    fn costs(&self) -> impl Iterator<Item = f32> {
        let cost = |(size, curve): (f32, &[(f32, f32)])| {
            curve.iter().map(|(from, slope)| slope * (size - from).max(0.0)).sum()
        };
        self.sizes().zip(CURVES).map(cost)
    }

    /// The log of the odds that a reading which adds up is right.
    pub fn score(&self) -> f32 {
        FLAWLESS - self.costs().sum::<f32>()
    }

    /// Every flaw that costs anything, with its cost and its place, dearest first.
    pub fn dearest(&self) -> Vec<(Flaw, f32, DoubtfulCell)> {
        let flaws = FLAWS.iter().zip(&self.0).zip(self.costs()).filter(|(_, cost)| *cost > 0.0);
        let mut flaws: Vec<_> = flaws
            .map(|((&(flaw, cause), &(_, (tube, level))), cost)| (flaw, cost, DoubtfulCell { tube, level, cause }))
            .collect();
        flaws.sort_by(|a, b| b.1.total_cmp(&a.1));
        flaws
    }
}
