//! Choosing the tubes among the places that look like one, and putting them in rows.

use crate::matching::{Found, find};
use crate::outline::Outline;
use crate::scene::{Scene, UNIT};
use crate::stats::{median, quantile};
use crate::trace::Trace;

/// A place that fits this well is a tube.
const SURE_FIT: f32 = 0.55;
/// So is one that fits this well and stands where a row would have its next tube.
const FIT_IN_LINE: f32 = 0.42;
/// A place that fits this well and stands in line, and yet is not taken, makes the reading doubtful.
const NAGGING_FIT: f32 = 0.24;
/// Feet this many pixels apart in height are level.
const LEVEL: i32 = 5;

/// The tubes of a scene.
pub(crate) struct Layout {
    pub outline: Outline,
    /// In reading order.
    pub tubes: Vec<Found>,
    /// The row of each tube.
    pub rows: Vec<usize>,
    /// The least distance between neighbours.
    pub spacing: f32,
    /// Places that may be tubes too.
    pub unclear: Vec<Found>,
}

impl Layout {
    pub fn of(scene: &Scene, trace: &mut Trace) -> Option<Self> {
        let row = &scene.seeds.row;
        let feet: Vec<(i32, i32)> =
            row.iter().map(|stack| ((stack.x - 0.5).round() as i32, stack.bottom as i32)).collect();
        let spacing =
            row.windows(2).map(|pair| pair[1].x - pair[0].x).filter(|&gap| gap > UNIT * 0.9).fold(f32::MAX, f32::min);
        let tall = quantile(row.iter().map(|stack| stack.height()), 0.4) as i32;
        let first = Self::matching(scene, Outline::learn(&scene.edges, &feet, tall, (spacing / 2.0) as i32)?)?;
        trace.note(|| {
            format!(
                "first outline {} x {}: {} tubes",
                2 * first.outline.radius,
                first.outline.height,
                first.tubes.len()
            )
        });

        // More tubes, better aligned and some of them empty, give a cleaner outline.
        let height = median(first.tubes.iter().map(|tube| tube.height as f32)) as i32;
        let alike = first.tubes.iter().filter(|tube| (tube.height - height).abs() <= 8);
        let feet: Vec<(i32, i32)> =
            alike.map(|tube| (tube.axis(height as f32 / 2.0).0.round() as i32, tube.y)).collect();
        let outline = Outline::learn(&scene.edges, &feet, height - UNIT as i32 / 2, (first.spacing / 2.0) as i32)?;
        let layout = Self::matching(scene, outline)?;
        trace.note(|| {
            format!("outline {} x {}, spacing {}", 2 * layout.outline.radius, layout.outline.height, layout.spacing)
        });
        for (kind, places) in [("tube", &layout.tubes), ("unclear", &layout.unclear)] {
            places.iter().for_each(|place| trace.note(|| format!("{kind} {place:.2?}")));
        }
        Some(layout)
    }

    fn matching(scene: &Scene, outline: Outline) -> Option<Self> {
        let places = find(&scene.edges, &outline);
        let mut layout = Self { outline, tubes: Vec::new(), rows: Vec::new(), spacing: f32::MAX, unclear: Vec::new() };
        for place in &places {
            if place.fit() > SURE_FIT && layout.is_usual(place) && layout.is_free(place) {
                layout.tubes.push(*place);
            }
        }
        // Each tube that is taken can put another in line.
        loop {
            layout.spacing = layout.least_spacing();
            let next = places.iter().find(|place| layout.is_free(place) && layout.belongs(place));
            let Some(next) = next else { break };
            layout.tubes.push(*next);
        }
        for place in &places {
            let fit = place.usual_walls.min(place.foot + 0.1);
            let nags = layout.is_in_line(place) && place.fit().max(fit) > NAGGING_FIT || fit > FIT_IN_LINE;
            if nags && layout.is_free(place) {
                layout.unclear.push(*place);
            }
        }
        layout.sort_into_rows();
        (layout.tubes.len() >= 2).then_some(layout)
    }

    /// Whether a tube is as tall as the outline, give or take what is left of the perspective.
    pub fn is_usual(&self, tube: &Found) -> bool {
        (tube.height - self.outline.height).abs() <= 8.max(self.outline.height / 16)
    }

    /// Whether a place is clear of the tubes. The gap between two tubes has walls too, but they are borrowed.
    fn is_free(&self, place: &Found) -> bool {
        let width = (2 * self.outline.radius + 1).max(if self.spacing < f32::MAX {
            (0.6 * self.spacing).min(1.3 * UNIT) as i32
        } else {
            0
        });
        let apart = |tube: &Found| {
            (tube.x - place.x).abs() >= width - 1 || place.y - 4 <= tube.top() || tube.y - 4 <= place.top()
        };
        self.tubes.iter().all(apart)
    }

    fn belongs(&self, place: &Found) -> bool {
        if self.is_usual(place) {
            return place.fit() > FIT_IN_LINE && self.is_in_line(place);
        }
        let closed = self.outline.mouth.is_empty() || place.mouth > SURE_FIT;
        place.fit() > SURE_FIT && closed && self.is_in_line(place)
    }

    /// Whether a place is beside a tube, level with it, and about as far from it as tubes are from each other.
    fn is_in_line(&self, place: &Found) -> bool {
        self.tubes.iter().any(|tube| {
            let (feet, tops) = (tube.y - place.y, tube.top() - place.top());
            let gap = (tube.x - place.x).abs() as f32;
            let spaced =
                if self.spacing < f32::MAX { (0.8..1.7).contains(&(gap / self.spacing)) } else { gap < 5.0 * UNIT };
            spaced
                && (feet.abs() <= LEVEL
                    || !self.is_usual(place)
                        && (tops.abs().min((feet + tops).abs() / 2) <= LEVEL && place.height > 2 * UNIT as i32))
        })
    }

    fn least_spacing(&self) -> f32 {
        let nearest = |a: &Found| {
            let beside = self.tubes.iter().filter(|b| b.x > a.x && share_a_row(a, b));
            beside.map(|b| (b.x - a.x) as f32).reduce(f32::min)
        };
        let gaps: Vec<f32> = self.tubes.iter().filter_map(nearest).collect();
        if gaps.is_empty() { f32::MAX } else { quantile(gaps, 0.25) }
    }

    fn sort_into_rows(&mut self) {
        self.tubes.sort_by_key(|tube| tube.y);
        let mut rows: Vec<Vec<Found>> = Vec::new();
        for tube in self.tubes.drain(..) {
            match rows.last_mut().filter(|row| row.iter().any(|other| share_a_row(other, &tube))) {
                Some(row) => row.push(tube),
                None => rows.push(vec![tube]),
            }
        }
        for (number, mut row) in rows.into_iter().enumerate() {
            row.sort_by_key(|tube| tube.x);
            self.rows.extend(row.iter().map(|_| number));
            self.tubes.extend(row);
        }
    }

    /// The tubes of one row, with their numbers.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &Found)> {
        self.tubes.iter().enumerate().filter(move |&(index, _)| self.rows[index] == row)
    }

    /// The one tube that stands higher than the rest of its row, and by how many pixels.
    pub fn lifted(&self) -> Option<(usize, i32)> {
        let rise = |(index, tube): (usize, &Found)| {
            let mut others: Vec<&Found> =
                self.row(self.rows[index]).filter(|other| other.0 != index).map(|other| other.1).collect();
            others.sort_by_key(|other| (other.x - tube.x).abs());
            others.truncate(2);
            let least = others
                .iter()
                .map(|other| (other.y - tube.y).min(other.top() - tube.top() + (other.height - tube.height).max(0)))
                .min()?;
            (least >= LEVEL)
                .then(|| (index, others.iter().map(|other| other.y - tube.y).sum::<i32>() / others.len() as i32))
        };
        let risen: Vec<(usize, i32)> = self.tubes.iter().enumerate().filter_map(rise).collect();
        (risen.len() == 1).then(|| risen[0])
    }
}

fn share_a_row(a: &Found, b: &Found) -> bool {
    3 * (a.y.min(b.y) - a.top().max(b.top())) > a.height.min(b.height)
}
