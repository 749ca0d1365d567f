//! The boards that one comb allows: which places are filled or hidden, and what speaks against that.

use puzzle::{Board, Cell, Rule, Tube};

use crate::cell_shape::{hovering_ball, rule_of};
use crate::colours::Cells;
use crate::column::{Column, Sample, UNLIKE, is_surface_of};
use crate::contents::{Filling, GREY, LEAST_INK, Places};
use crate::evidence::{Evidence, Flaw};
use crate::fitted::MARGIN;
use crate::icons::Icon;
use crate::levels::Comb;
use crate::proposal::Proposal;
use crate::reading::{Cause, DoubtfulCell};
use crate::stats::{Rgb, apart, best, median, median_colour, quantile, vividness};
use crate::trace::Trace;

/// The capacities that most of a board's tubes may have.
const CAPACITIES: std::ops::RangeInclusive<usize> = 3..=12;
/// The most cells that are grouped; the work grows with their cube.
const MOST_CELLS: usize = 250;
/// Levels within which two places have the same colour.
const ALIKE: f32 = 10.0;

/// The tubes, cut by one comb.
pub(crate) struct Cut<'a> {
    columns: &'a [Column<'a>],
    icons: &'a [Icon],
    comb: &'a Comb,
    /// Every place that fits in each tube.
    samples: Vec<Vec<Sample>>,
    /// The usual height of a tube.
    height: f32,
}

/// What is taken as given before the cells are grouped.
struct Premise<'a> {
    capacity: usize,
    places: &'a Places<'a>,
    filling: &'a Filling,
    padlocked: &'a [bool],
    /// Whether each filled cell is hidden.
    mask: &'a [Vec<bool>],
}

impl Premise<'_> {
    fn capacities(&self) -> impl Iterator<Item = usize> {
        self.places.samples.iter().map(|tube| tube.len())
    }

    /// The tube and level of every cell.
    fn filled(&self) -> impl Iterator<Item = (usize, usize)> {
        self.mask.iter().enumerate().flat_map(|(tube, cells)| (0..cells.len()).map(move |level| (tube, level)))
    }
}

/// From 1 for one colour to 0 for two that are plainly unlike.
fn likeness(a: Rgb, b: Rgb) -> f32 {
    (1.0 - apart(a, b) / UNLIKE).max(0.0)
}

impl<'a> Cut<'a> {
    pub fn new(columns: &'a [Column<'a>], icons: &'a [Icon], comb: &'a Comb, height: f32) -> Self {
        let places = |column: &Column| {
            let levels = comb.bounds.windows(2).take(comb.levels_in(column.height));
            levels.map(|pair| column.sample(pair[0], pair[1].min(column.height))).collect()
        };
        Self { columns, icons, comb, samples: columns.iter().map(places).collect(), height }
    }

    /// The boards that this cut allows.
    pub fn proposals(&self, trace: &mut Trace) -> Vec<Proposal> {
        let most = self.comb.levels_in(self.height);
        let mut proposals = Vec::new();
        // The room above the top cell may be as tall as two more.
        for capacity in (most.saturating_sub(2)..=most).rev().filter(|capacity| CAPACITIES.contains(capacity)) {
            let own = |tube: usize| {
                let extra = ((self.columns[tube].height - self.height) / self.comb.pitch).round() as isize;
                &self.samples[tube][..capacity.saturating_add_signed(extra).max(1).min(self.samples[tube].len())]
            };
            let samples: Vec<&[Sample]> = (0..self.columns.len()).map(own).collect();
            let headroom = self.columns.iter().zip(&samples).filter_map(|(column, own)| {
                let (low, high) = (self.comb.bounds[own.len()] + 3.0, column.height - 4.0);
                (high >= low + 2.0).then(|| column.inside(low, high.min(low + 8.0)))
            });
            let headroom: Vec<Rgb> = headroom.collect();
            for places in Places::of(&samples, (!headroom.is_empty()).then(|| median_colour(&headroom))) {
                trace.note(|| format!("capacity {capacity}: fullness {:.0?}", places.fullness));
                let more = self.proposals_for(capacity, &places);
                let is_settled = more.iter().any(|proposal| proposal.adds_up() && proposal.score() > MARGIN);
                proposals.extend(more);
                if is_settled {
                    break;
                }
            }
        }
        proposals
    }

    fn proposals_for(&self, capacity: usize, places: &Places) -> Vec<Proposal> {
        let floating: Vec<bool> =
            (0..self.columns.len()).map(|tube| self.icons[tube] != Icon::None && places.floats(tube)).collect();
        let mut fillings = places.fillings(&floating);
        fillings.extend(fillings.first().and_then(|clearest| self.under_surfaces(clearest)));
        let mut proposals = Vec::new();
        for filling in &fillings {
            let padlocked: Vec<bool> =
                filling.fills.iter().zip(self.icons).map(|(&fill, &icon)| fill == 0 && icon == Icon::Sure).collect();
            for mask in places.masks(&filling.fills) {
                proposals.extend(self.propose(&Premise {
                    capacity,
                    places,
                    filling,
                    padlocked: &padlocked,
                    mask: &mask,
                }));
            }
        }
        proposals
    }

    /// The same with the top place of every tube taken for the surface of the liquid below it, if each could be.
    fn under_surfaces(&self, filling: &Filling) -> Option<Filling> {
        let is_surface = |samples: &[Sample], level: usize| {
            let [.., liquid, top] = samples.get(..=level)? else { return None };
            is_surface_of(top.colour, liquid.colour).then_some(level)
        };
        // The surface of a full tube lies above its places.
        let fill = |(samples, &fill): (&Vec<Sample>, &usize)| match fill {
            0 => Some(0),
            _ => is_surface(samples, fill).or_else(|| is_surface(samples, fill - 1)),
        };
        let fills: Vec<usize> = self.samples.iter().zip(&filling.fills).map(fill).collect::<Option<_>>()?;
        (fills != filling.fills).then_some(Filling { fills, margin: filling.margin, has_surfaces: true })
    }

    fn propose(&self, premise: &Premise) -> Vec<Proposal> {
        let Premise { capacity, mask, .. } = *premise;
        let (hidden, mut places): (Vec<_>, Vec<_>) = premise.filled().partition(|&(tube, level)| mask[tube][level]);
        let total = places.len() + hidden.len();
        let room: usize =
            premise.capacities().zip(premise.padlocked).filter(|(_, locked)| !**locked).map(|(own, _)| own).sum();
        if places.len() < 2 || !(capacity + 2..=MOST_CELLS).contains(&total) || self.spills_over(premise) {
            return Vec::new();
        }
        let sample = |&(tube, level): &(usize, usize)| &self.samples[tube][level];
        let (mut seen, hidden): (Vec<&Sample>, Vec<&Sample>) =
            (places.iter().map(sample).collect(), hidden.iter().map(sample).collect());
        let (rule, rule_doubt) = rule_of(self.columns, premise.places, self.comb, mask);
        let blank = |(cells, capacity): (&Vec<bool>, usize)| Tube { capacity, cells: vec![Cell::Hidden; cells.len()] };
        let mut blank = Board { rule, tubes: mask.iter().zip(premise.capacities()).map(blank).collect() };
        let one_short = (total + 1).is_multiple_of(capacity) || premise.capacities().any(|own| own != capacity);
        let ball = (rule == Rule::Ball && one_short).then(|| self.hovering(premise)).flatten();
        if let Some((tube, ball)) = &ball {
            places.push((*tube, mask[*tube].len()));
            seen.push(ball);
            blank.tubes[*tube].cells.push(Cell::Hidden);
        }
        let hovering = ball.as_ref().map(|(tube, _)| *tube);
        if total + usize::from(hovering.is_some()) == room
            || mask.iter().enumerate().any(|(tube, cells)| cells.last() == Some(&true) && hovering != Some(tube))
        {
            return Vec::new();
        }

        let mut evidence = self.weigh_filling(premise, rule, hovering);
        evidence.note(Flaw::UnclearRule, rule_doubt);
        if !hidden.is_empty() {
            self.weigh_masks(premise, &hidden, &mut evidence);
        }
        let has_symbols = median(seen.iter().map(|cell| cell.ink)) > LEAST_INK;
        let colourings =
            Cells { blank, capacity, places, seen, hidden, has_symbols }.colourings(premise.places, &evidence);
        let miscounted = |&(tube, level): &(usize, usize)| DoubtfulCell { tube, level, cause: Cause::Count };
        let proposals = colourings.into_iter().map(|colouring| Proposal {
            miscounted: colouring.miscounted.iter().map(miscounted).collect(),
            misfits: colouring.misfits,
            board: colouring.board,
            colours: colouring.colours,
            evidence: colouring.evidence,
            glared: colouring.glared,
            padlocked: premise.padlocked.to_vec(),
            comb: self.comb.clone(),
            hovering,
            has_symbols,
            capacity,
        });
        proposals.collect()
    }

    /// Whether one of the board's colours stands above the supposed capacity.
    fn spills_over(&self, premise: &Premise) -> bool {
        let bold = premise.filled().filter(|&(tube, level)| premise.places.fullness[tube][level] > UNLIKE);
        let colours: Vec<Rgb> = bold.map(|(tube, level)| self.samples[tube][level].colour).collect();
        let mut full = premise.capacities().enumerate().filter(|&(tube, own)| premise.mask[tube].len() == own);
        let is_coloured = |place: &Sample| colours.iter().any(|&colour| apart(colour, place.colour) < ALIKE);
        let spilt = |(tube, own): (usize, usize)| {
            let Some([.., top, above]) = self.samples[tube].get(..=own) else { return false };
            // An uneven place may hold only the surface of the top cell, unless it has another colour.
            let is_another = apart(top.colour, above.colour) > UNLIKE && vividness(above.colour) > GREY;
            is_coloured(above) && (above.unevenness < ALIKE || is_another)
        };
        full.any(spilt)
    }

    fn hovering(&self, premise: &Premise) -> Option<(usize, Sample)> {
        let open =
            premise.capacities().zip(premise.mask).enumerate().filter(|(_, (capacity, cells))| cells.len() < *capacity);
        let balls = open
            .filter_map(|(tube, (_, cells))| Some((tube, hovering_ball(self.columns, tube, self.comb, cells.len())?)));
        best(balls, |(_, (_, roundness))| *roundness).map(|((tube, (ball, _)), _)| (tube, ball))
    }

    /// How far each place is from looking as full or as empty as the premise says.
    fn weigh_filling(&self, premise: &Premise, rule: Rule, hovering: Option<usize>) -> Evidence {
        let (Places { samples, fullness, strangeness }, Comb { bounds, pitch, .. }) = (premise.places, self.comb);
        let mut evidence = Evidence::default();
        evidence.note(Flaw::CombCost, self.comb.excess_cost());
        evidence.note(Flaw::FewCells, 1.0 / premise.filled().count() as f32);
        evidence.note(Flaw::FaintFill, 1.0 / premise.filling.margin.max(0.5));
        evidence.note(Flaw::StrangeGlass, *strangeness);
        let room = premise.capacities().sum::<usize>().saturating_sub(premise.filled().count());
        evidence.note(Flaw::StrangeAir, f32::from(room <= premise.capacity) * strangeness);
        evidence.note(Flaw::DeepSurface, premise.filling.has_surfaces);
        let straddle = if rule == Rule::Ball { Flaw::UnevenBall } else { Flaw::Straddle };
        let usually_uneven = quantile(premise.filled().map(|(tube, level)| samples[tube][level].unevenness), 0.4);
        for (tube, cells) in premise.mask.iter().enumerate().filter(|(tube, _)| !premise.padlocked[*tube]) {
            evidence.note_at(Flaw::MaybePadlocked, cells.is_empty() && self.icons[tube] == Icon::Maybe, (tube, 0));
            let inks = || samples[tube].iter().map(|sample| sample.ink).filter(|_| cells.is_empty());
            evidence.note_at(Flaw::LoneMark, quantile(inks(), 1.0) - quantile(inks(), 0.3), (tube, 0));
            let surface = cells.len() + usize::from(premise.filling.has_surfaces && !cells.is_empty());
            for (level, (sample, &fullness)) in samples[tube].iter().zip(&fullness[tube]).enumerate() {
                if cells.get(level) == Some(&false) {
                    // A surface drawn in perspective may dip into the top cell, and a mark is uneven in itself.
                    let uneven = if level + 1 < cells.len() { sample.unevenness } else { sample.sag };
                    evidence.note_at(straddle, uneven / (ALIKE + usually_uneven + sample.ink), (tube, level));
                    evidence.note_at(Flaw::BuriedAir, 1.0 - fullness / UNLIKE, (tube, level));
                } else if level >= surface && hovering != Some(tube) {
                    evidence.note_at(Flaw::Floating, fullness, (tube, level));
                }
            }
            let over = bounds.get(surface).map(|bound| [0.35, 0.5].map(|share| bound + share * pitch));
            if let (Some([low, high]), Some(top)) = (over, cells.len().checked_sub(1))
                && high < self.columns[tube].height
                && hovering != Some(tube)
            {
                let goes_on = likeness(self.columns[tube].inside(low, high), samples[tube][top].colour);
                evidence.note_at(Flaw::Overflow, goes_on, (tube, top));
            }
        }
        evidence
    }

    /// How far the hidden cells are from looking like each other, and unlike all else.
    fn weigh_masks(&self, premise: &Premise, hidden: &[&Sample], evidence: &mut Evidence) {
        let colour = median_colour(&hidden.iter().map(|sample| sample.colour).collect::<Vec<_>>());
        let ink = median(hidden.iter().map(|sample| sample.ink));
        let ink_in_sight = premise.places.usual_ink(&premise.filling.fills) + LEAST_INK;
        evidence.note(Flaw::Masks, true);
        evidence.note(Flaw::VividMask, vividness(colour));
        for place @ (tube, level) in premise.filled() {
            let sample = &self.samples[tube][level];
            if premise.mask[tube][level] {
                evidence.note_at(Flaw::FaintMark, ink_in_sight / sample.ink.max(1.0), place);
            } else {
                evidence.note_at(Flaw::LikeMask, likeness(sample.colour, colour) * (sample.ink / ink).min(1.0), place);
            }
        }
        for (tube, samples) in premise.places.samples.iter().enumerate().filter(|(tube, _)| !premise.padlocked[*tube]) {
            let air = samples.iter().skip(premise.mask[tube].len() + usize::from(premise.filling.has_surfaces));
            evidence.note_at(Flaw::MarkedAir, quantile(air.map(|sample| sample.ink), 0.4) / ink.max(1.0), (tube, 0));
        }
        let stacked = premise.mask.iter().filter(|cells| cells.get(1) == Some(&true)).count();
        evidence.note(Flaw::OutOfStep, (1.0 - self.comb.rhythm) * stacked as f32 / premise.mask.len() as f32);
        // A padlock is one mark. A stack of them is hidden cells, under a liquid as dull as the glass.
        for (tube, samples) in self.samples.iter().enumerate().filter(|(tube, _)| premise.padlocked[*tube]) {
            let lowest = quantile(samples.iter().take(2).map(|sample| sample.ink), 0.0);
            evidence.note_at(Flaw::MarkedPadlock, lowest / ink, (tube, 0));
        }
    }
}
