//! One complete way to read a set of tubes, and what speaks against it.

use puzzle::{Board, Cell, Rule, Tube};
use vision::Points;

use crate::column::{Column, Sample};
use crate::contents::{Places, bears_icon, hovering_ball, rule_of, squareness};
use crate::grouping::{Grouping, by_distance, by_tubefuls, regardless};
use crate::levels::Comb;
use crate::light::even_shades;
use crate::reading::{Cause, DoubtfulCell};
use crate::scene::Scene;
use crate::stats::{Rgb, apart, mean, mean_colour, median, median_colour, quantile};

/// The capacities that most of a board's tubes may have.
const CAPACITIES: std::ops::RangeInclusive<usize> = 3..=12;
/// The most cells that are grouped; the work grows with their cube.
const MOST_CELLS: usize = 250;
/// How much a difference of one level in the cells' symbols counts against one step of shade.
const SYMBOL_WEIGHT: f32 = 0.22;

/// A board that the tubes may show.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    /// With a tube for each column, padlocked or not.
    pub board: Board,
    pub colours: Vec<Rgb>,
    pub padlocked: Vec<bool>,
    /// The tube whose top ball hovers.
    pub hovering: Option<usize>,
    pub comb: Comb,
    /// The capacity of a tube of the usual height.
    pub capacity: usize,
    pub doubts: Vec<DoubtfulCell>,
    /// Whether the counts of the colours work out.
    pub adds_up: bool,
}

/// The tubes, cut by one comb.
pub(crate) struct Cut<'a> {
    scene: &'a Scene,
    columns: &'a [Column<'a>],
    comb: &'a Comb,
    places: Places,
    /// The usual height of a tube.
    height: f32,
}

/// What is taken as given before the cells are grouped.
struct Premise<'a> {
    capacity: usize,
    capacities: &'a [usize],
    padlocked: &'a [bool],
    /// Whether each filled cell is hidden.
    mask: &'a [Vec<bool>],
}

impl<'a> Cut<'a> {
    pub fn new(scene: &'a Scene, columns: &'a [Column<'a>], comb: &'a Comb, height: f32) -> Self {
        Self { scene, columns, comb, places: Places::of(columns, comb), height }
    }

    /// The boards that this cut allows, likeliest first for each capacity.
    pub fn proposals(&self, note: &mut dyn FnMut(&dyn Fn() -> String)) -> Vec<Proposal> {
        let most = self.comb.levels_in(self.height);
        let padlocked: Vec<bool> =
            self.columns.iter().enumerate().map(|(tube, column)| bears_icon(column, &self.places, tube)).collect();
        note(&|| format!("fullness {:.0?}, padlocked {padlocked:?}", self.places.fullness));
        note(&|| {
            format!(
                "ink {:.0?}",
                self.places
                    .samples
                    .iter()
                    .map(|tube| tube.iter().map(|sample| sample.ink).collect())
                    .collect::<Vec<Vec<_>>>()
            )
        });
        let mut proposals = Vec::new();
        for capacity in (most.saturating_sub(2)..=most).rev().filter(|capacity| CAPACITIES.contains(capacity)) {
            let own = |(column, samples): (&Column, &Vec<Sample>)| {
                let extra = ((column.height - self.height) / self.comb.pitch).round() as isize;
                capacity.saturating_add_signed(extra).min(samples.len())
            };
            let capacities: Vec<usize> = self.columns.iter().zip(&self.places.samples).map(own).collect();
            for mut fills in self.places.fills(&capacities) {
                fills.iter_mut().zip(&padlocked).filter(|(_, locked)| **locked).for_each(|(fill, _)| *fill = 0);
                for mask in self.places.masks(&fills) {
                    let proposal = self.propose(&Premise {
                        capacity,
                        capacities: &capacities,
                        padlocked: &padlocked,
                        mask: &mask,
                    });
                    note(&|| {
                        format!(
                            "capacity {capacity}, fills {fills:?}, {} hidden: {:?}",
                            mask.iter().flatten().filter(|hidden| **hidden).count(),
                            proposal.as_ref().map(|it| (it.adds_up, it.board.rule, it.doubts.len(), it.doubts.first()))
                        )
                    });
                    proposals.extend(proposal);
                }
            }
        }
        proposals
    }

    fn propose(&self, premise: &Premise) -> Option<Proposal> {
        let Premise { capacity, capacities, mask, .. } = *premise;
        let filled =
            || mask.iter().enumerate().flat_map(|(tube, cells)| (0..cells.len()).map(move |level| (tube, level)));
        let (hidden, mut seen): (Vec<_>, Vec<_>) = filled().partition(|&(tube, level)| mask[tube][level]);
        if seen.len() < 2
            || seen.len() + hidden.len() > MOST_CELLS
            || capacities.contains(&0)
            || self.spills_over(premise)
        {
            return None;
        }
        let sample = |&(tube, level): &(usize, usize)| &self.places.samples[tube][level];
        let rule = rule_of(squareness(self.columns, &self.places, self.comb, &seen));
        let mut samples: Vec<&Sample> = seen.iter().map(sample).collect();
        let one_short = (seen.len() + hidden.len() + 1).is_multiple_of(capacity);
        let hovering = (rule == Rule::Ball && one_short).then(|| self.hovering(premise)).flatten();
        if let Some((tube, ball)) = &hovering {
            seen.push((*tube, mask[*tube].len()));
            samples.push(ball);
        }

        let board_of = |groups: &[Vec<usize>]| {
            let mut tubes: Vec<Tube> = mask
                .iter()
                .zip(capacities)
                .map(|(cells, &capacity)| Tube { capacity, cells: vec![Cell::Hidden; cells.len()] })
                .collect();
            hovering.iter().for_each(|(tube, _)| tubes[*tube].cells.push(Cell::Hidden));
            for (number, group) in groups.iter().enumerate() {
                group.iter().for_each(|&cell| tubes[seen[cell].0].cells[seen[cell].1] = Cell::Colour(number as u8));
            }
            Board { rule, tubes }
        };
        let masked: Vec<&Sample> = hidden.iter().map(sample).collect();
        let (mut grouping, adds_up, glare) = self.group(premise, &samples, &masked, &board_of);
        grouping.groups.sort_by_key(|group| group.iter().map(|&cell| seen[cell]).min());

        let cause = |cell: usize, cause: Cause| if glare[cell] > 0.03 { Cause::Glare } else { cause };
        let mut doubts: Vec<DoubtfulCell> = grouping
            .doubts
            .iter()
            .map(|&(cell, why)| DoubtfulCell { tube: seen[cell].0, level: seen[cell].1, cause: cause(cell, why) })
            .collect();
        doubts.extend(self.odd_places(premise, &hidden, hovering.as_ref().map(|(tube, _)| *tube)));
        Some(Proposal {
            board: board_of(&grouping.groups),
            colours: grouping
                .groups
                .iter()
                .map(|group| mean_colour(&group.iter().map(|&cell| samples[cell].colour).collect::<Vec<_>>()))
                .collect(),
            padlocked: premise.padlocked.to_vec(),
            hovering: hovering.as_ref().map(|(tube, _)| *tube),
            comb: self.comb.clone(),
            capacity,
            doubts,
            adds_up,
        })
    }

    /// Whether liquid of several colours stands above the supposed capacity. A cork or a neck has only one.
    fn spills_over(&self, premise: &Premise) -> bool {
        let above = |(tube, &capacity): (usize, &usize)| {
            let is_filled = *self.places.fullness[tube].get(capacity)? > 20.0 && premise.mask[tube].len() == capacity;
            is_filled.then(|| self.places.samples[tube][capacity].colour)
        };
        let colours: Vec<Rgb> = premise.capacities.iter().enumerate().filter_map(above).collect();
        colours.iter().filter(|&&colour| apart(colour, median_colour(&colours)) > 35.0).count() >= 2
    }

    fn hovering(&self, premise: &Premise) -> Option<(usize, Sample)> {
        let edge_at = |x: f32, y: f32| self.scene.edges.at(x.round() as i32, y.round() as i32);
        let open = (0..self.columns.len()).filter(|&tube| premise.mask[tube].len() < premise.capacities[tube]);
        let balls = open.filter_map(|tube| {
            Some((tube, hovering_ball(&self.columns[tube], self.comb, premise.mask[tube].len(), &edge_at)?))
        });
        crate::stats::best(balls, |(_, (_, roundness))| *roundness).map(|((tube, (ball, _)), _)| (tube, ball))
    }

    /// The colours of the cells in sight, whether their counts work out, and the glare on each.
    fn group(
        &self,
        premise: &Premise,
        seen: &[&Sample],
        hidden: &[&Sample],
        board_of: &dyn Fn(&[Vec<usize>]) -> Board,
    ) -> (Grouping, bool, Vec<f32>) {
        let (capacity, total) = (premise.capacity, seen.len() + hidden.len());
        // Spare tubes of another size do not change how many cells a colour has.
        let uniform = premise.mask.iter().zip(premise.capacities).all(|(cells, &own)| {
            own == capacity || cells.len() <= own && own < capacity && total.is_multiple_of(capacity)
        });
        let lopsided = uniform && !total.is_multiple_of(capacity);
        let (shades, glare) = if lopsided {
            (seen.iter().map(|cell| cell.colour.map(|level| level / 4.0)).collect(), vec![0.0; seen.len()])
        } else {
            even_shades(&[seen, hidden].concat(), &self.places, if hidden.is_empty() { capacity - 1 } else { 1 })
        };
        let points = Points::new(&features(&shades[..seen.len()], seen));
        let by_counts = (uniform && hidden.is_empty() && !lopsided).then(|| by_tubefuls(&points, capacity));
        let mixed = premise.capacities.iter().any(|&own| own != capacity);
        let grouping = match by_counts {
            Some(grouping)
                if grouping.doubts.is_empty()
                    || !mixed && grouping.doubts.iter().all(|doubt| doubt.1 != Cause::Count) =>
            {
                Some(grouping)
            }
            Some(_) if !mixed => None,
            _ if lopsided => None,
            _ => {
                let masks: Vec<usize> = (0..hidden.len()).collect();
                let noise = (Points::new(&shades[seen.len()..]).scatter(&masks) / hidden.len().max(1) as f32).sqrt();
                let largest = premise.capacities.iter().copied().max().unwrap_or(capacity);
                by_distance(&points, noise, |groups| {
                    groups.iter().all(|group| group.len() <= largest)
                        && board_of(groups).validate().is_ok()
                        && (!uniform || groups.len() * capacity <= total)
                })
            }
        };
        match grouping {
            Some(grouping) => (grouping, true, glare),
            None => (
                regardless(&points, |cells| {
                    if hidden.is_empty() { !premise.capacities.contains(&cells) } else { cells > capacity }
                }),
                false,
                glare,
            ),
        }
    }

    /// Places that do not look as this premise says: cut across a boundary, floating, or hidden and yet unlike the rest.
    fn odd_places(&self, premise: &Premise, hidden: &[(usize, usize)], hovering: Option<usize>) -> Vec<DoubtfulCell> {
        let Places { samples, fullness, .. } = &self.places;
        let filled = || premise.mask.iter().zip(samples).flat_map(|(cells, tube)| &tube[..cells.len()]);
        let uneven = 40.0 + 2.0 * quantile(filled().map(|sample| sample.unevenness), 0.4);
        let mask_colour =
            median_colour(&hidden.iter().map(|&(tube, level)| samples[tube][level].colour).collect::<Vec<_>>());
        let tops = premise
            .mask
            .iter()
            .zip(fullness)
            .filter(|(cells, _)| !cells.is_empty())
            .map(|(cells, tube)| tube[cells.len() - 1]);
        let faintest_top = tops.fold(f32::MAX, f32::min);
        let mut odd = Vec::new();
        for (tube, cells) in premise.mask.iter().enumerate().filter(|(tube, _)| !premise.padlocked[*tube]) {
            for level in 0..premise.capacities[tube] {
                let (sample, fullness) = (&samples[tube][level], fullness[tube][level]);
                let is_odd = match cells.get(level) {
                    Some(true) => apart(sample.colour, mask_colour) > 55.0,
                    Some(false) => sample.unevenness > uneven && sample.ink < 20.0 || fullness < 6.0,
                    None => fullness > (0.8 * faintest_top).clamp(14.0, 36.0) && hovering != Some(tube),
                };
                if is_odd {
                    odd.push(DoubtfulCell { tube, level, cause: Cause::Count });
                }
            }
        }
        odd
    }
}

/// Each cell's shade and, in a game that marks every cell with a symbol, the symbol's shape.
fn features(shades: &[[f32; 3]], samples: &[&Sample]) -> Vec<Vec<f32>> {
    let symbols = median(samples.iter().map(|sample| sample.ink)) > 30.0;
    let feature = |(shade, sample): (&[f32; 3], &&Sample)| {
        let mut feature = shade.to_vec();
        if symbols {
            let (usual, scale) =
                (mean(sample.pattern.iter().copied()), SYMBOL_WEIGHT / (sample.pattern.len() as f32).sqrt());
            feature.extend(sample.pattern.iter().map(|light| (light - usual) * scale));
        }
        feature
    };
    shades.iter().zip(samples).map(feature).collect()
}
