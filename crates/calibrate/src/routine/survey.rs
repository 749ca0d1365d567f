//! Tapping all over the page, from the middle outwards, to fit the axes and their backlash.

use geometry::{Bed, Page, Point};
use nalgebra::{SMatrix, SVector};

use super::approach::Start;
use super::session::SURE_HOLD;
use super::sheet::{Shades, Sheet};
use super::{Result, Session, Stage, USUAL_MM_PER_PIXEL};
use crate::CalibrateError;
use crate::axes::Axes;

/// The first two steps, taken before the scale is known.
const FIRST_STEP_MM: f64 = 12.0;
/// Every move is at least this long on both axes, so that the side on which the play lies is known.
const LEAST_MOVE_MM: f64 = 2.5;
/// Shares of the page on the way to its first corner, each within sure reach of the fit so far.
const STEPPING_STONES: [[f64; 2]; 2] = [[0.68, 0.38], [0.36, 0.26]];
const LATTICE_SIDE: usize = 4;
/// The share of the page left alone at each edge, where the browser's own controls begin.
const EDGE: f64 = 0.08;
/// Further than this from the fit so far, a tap is a fault and the next might leave the page.
const WORST_SURPRISE_MM: f64 = 8.0;

/// The gantry against the backdrop.
pub struct View {
    /// Where the carriage stood, backlash included.
    pub tip: Point<Bed>,
    pub shades: Shades,
}

pub struct Survey {
    pub axes: Axes<Page>,
    pub backlash_mm: [f64; 2],
    pub views: Vec<View>,
}

struct Tap {
    sent: Point<Bed>,
    /// The sign of each motor's last move.
    heading: Point<Bed>,
    felt: Point<Page>,
}

pub fn tap_all_over(session: &mut Session, sheet: &Sheet, start: &Start) -> Result<Survey> {
    session.report(Stage::Tapping, 0.0);
    let mut taps = vec![tap_near(session, start.at)?];
    let inwards = start.rough.bed_offset(session.page * 0.5 - taps[0].felt);
    for [x, y] in [[FIRST_STEP_MM, LEAST_MOVE_MM], [0.0, FIRST_STEP_MM]] {
        taps.push(tap_near(session, taps[0].sent + Point::new(x.copysign(inwards.x), y.copysign(inwards.y)))?);
    }
    let (mut axes, mut backlash_mm) = fit(&taps)?;

    let places: Vec<_> = STEPPING_STONES.into_iter().chain(lattice()).collect();
    let mut pictures = Vec::new();
    for (done, &place) in places.iter().enumerate() {
        session.report(Stage::Tapping, (taps.len() as f64) / (taps.len() + places.len() - done) as f64);
        let tap = tap_near(session, axes.bed_from_plane(session.on_page(place)))?;
        let mm = axes.bed_from_plane(tap.felt).distance(tap.sent);
        if mm > WORST_SURPRISE_MM {
            return Err(CalibrateError::Slipped { mm });
        }
        pictures.push((taps.len(), sheet.shades(&session.look()?)));
        taps.push(tap);
        (axes, backlash_mm) = fit(&taps)?;
    }
    let stood = |tap: &Tap| tap.sent - Point::new(tap.heading.x * backlash_mm[0], tap.heading.y * backlash_mm[1]) * 0.5;
    let views = pictures.into_iter().map(|(tap, shades)| View { tip: stood(&taps[tap]), shades }).collect();
    Ok(Survey { axes, backlash_mm, views })
}

/// Shares of the page in a winding path that also zigzags, so that both motors keep reversing.
fn lattice() -> impl Iterator<Item = [f64; 2]> {
    const ZIGZAG: f64 = 0.07;
    let share = |step: usize, swerve: usize| {
        EDGE + (1.0 - 2.0 * EDGE - ZIGZAG) * step as f64 / (LATTICE_SIDE - 1) as f64 + ZIGZAG * (swerve % 2) as f64
    };
    (0..LATTICE_SIDE * LATTICE_SIDE).map(move |index| {
        let (row, step) = (index / LATTICE_SIDE, index % LATTICE_SIDE);
        let column = if row % 2 == 0 { step } else { LATTICE_SIDE - 1 - step };
        [share(column, row), share(row, column)]
    })
}

fn tap_near(session: &Session, wanted: Point<Bed>) -> Result<Tap> {
    let machine = &session.rig.machine;
    let (from, wanted) = (machine.poll()?.position, machine.limits().grown(-LEAST_MOVE_MM).clamp(wanted));
    let lengthened = |by: f64| by.abs().max(LEAST_MOVE_MM).copysign(by);
    let by = Point::new(lengthened(wanted.x - from.x), lengthened(wanted.y - from.y));
    let sent = machine.limits().clamp(from + by);
    machine.move_to(sent)?;
    Ok(Tap { sent, heading: Point::new(by.x.signum(), by.y.signum()), felt: session.touch(SURE_HOLD)? })
}

/// The axes and the backlash that best explain the taps.
fn fit(taps: &[Tap]) -> Result<(Axes<Page>, [f64; 2])> {
    /// Holds backlash at zero until there are taps enough to tell it from gearing; slight beside a single tap.
    const DOUBT_OF_BACKLASH: f64 = 0.05;
    let mut backlash = Point::<Bed>::default();
    let mut axes = Axes { origin: Point::default(), x: Point::default(), y: Point::default() };
    // The first round fits freely; it gives the directions along which the second looks for each motor's play.
    for round in 0..2 {
        let (mut normal, mut right) = (SMatrix::<f64, 8, 8>::zeros(), SVector::<f64, 8>::zeros());
        for Tap { sent, heading, felt } in taps {
            let [play_x, play_y] = [axes.x * (-heading.x / 2.0), axes.y * (-heading.y / 2.0)];
            let for_x = [1.0, sent.x, sent.y, 0.0, 0.0, 0.0, play_x.x, play_y.x];
            let for_y = [0.0, 0.0, 0.0, 1.0, sent.x, sent.y, play_x.y, play_y.y];
            for (row, value) in [(SVector::from(for_x), felt.x), (SVector::from(for_y), felt.y)] {
                normal += row * row.transpose();
                right += row * value;
            }
        }
        (6..8).for_each(|term| normal[(term, term)] += DOUBT_OF_BACKLASH);
        let terms = normal.cholesky().ok_or(CalibrateError::PageOutOfReach)?.solve(&right);
        let [origin, x, y] = [0, 1, 2].map(|term| Point::new(terms[term], terms[term + 3]));
        (axes, backlash) = (Axes { origin, x, y }, Point::new(terms[6], terms[7]) * f64::from(round));
    }
    for (axis, travel) in [('X', axes.x), ('Y', axes.y)] {
        // Tablets' pixels differ by a quarter; a wrong microstep setting is out by two or more.
        let ratio = travel.length() * USUAL_MM_PER_PIXEL;
        if !(0.6..1.8).contains(&ratio) {
            return Err(CalibrateError::WrongScale { axis, ratio });
        }
    }
    Ok((axes, [backlash.x, backlash.y].map(|mm| mm.clamp(0.0, LEAST_MOVE_MM))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taps_of(truth: &Axes<Page>, play: [f64; 2]) -> Vec<Tap> {
        let sent: Vec<Point<Bed>> = lattice().map(|[x, y]| Point::new(150.0 * x, 200.0 * y)).collect();
        let tap = |step: &[Point<Bed>]| {
            let heading = Point::new((step[1].x - step[0].x).signum(), (step[1].y - step[0].y).signum());
            let stood = step[1] - Point::new(heading.x * play[0], heading.y * play[1]) * 0.5;
            Tap { sent: step[1], heading, felt: truth.plane_from_bed(stood) }
        };
        sent.windows(2).map(tap).collect()
    }

    #[test]
    fn swapped_skewed_axes_and_their_backlash_are_recovered() {
        let truth = Axes { origin: Point::new(900.0, -40.0), x: Point::new(0.1, 5.2), y: Point::new(-5.3, 0.2) };
        let (axes, backlash) = fit(&taps_of(&truth, [0.7, 0.2])).unwrap();
        let far = Point::new(200.0, 250.0);
        assert!(axes.plane_from_bed(far).distance(truth.plane_from_bed(far)) < 0.05);
        assert!(Point::<Bed>::from(backlash).distance(Point::new(0.7, 0.2)) < 0.01);
    }

    #[test]
    fn a_wrong_microstep_setting_is_named() {
        let truth = Axes { origin: Point::default(), x: Point::new(5.2, 0.0), y: Point::new(0.0, 2.6) };
        assert!(matches!(fit(&taps_of(&truth, [0.0; 2])), Err(CalibrateError::WrongScale { axis: 'Y', .. })));
    }
}
