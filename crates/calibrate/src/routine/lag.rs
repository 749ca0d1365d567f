//! Timing the camera against the motors.
//!
//! The carriage goes along a line and back. With the right lag, its silhouette in each frame depends on nothing but
//! where the motors then were; with a wrong one, the way there and the way back disagree.

use std::time::Duration;

use geometry::{Bed, Page, Point};
use nalgebra::{DMatrix, DVector};

use super::approach::Start;
use super::sheet::{self, Sheet};
use super::{Result, Session, Stage, USUAL_MM_PER_PIXEL};

/// The longest run, as a share of the page's shorter side. The carriage stays wholly over the page.
const LONGEST_RUN: f64 = 0.4;
/// A slow gantry's run is cut down to about this.
const RUN_TIME: Duration = Duration::from_secs(2);
const FRAMES_A_RUN: u32 = 6;
const RESOLUTION: Duration = Duration::from_millis(2);
/// How far past the lag of a blink to search: a pattern can reach the glass before the page has said so.
/// It can also be much later, from a busy browser, so the search begins at zero.
const HEADROOM: Duration = Duration::from_millis(200);

/// The lag as it seems before backlash is known.
pub struct Timing {
    lag: Duration,
    /// How long each motor took over a millimetre of the runs.
    seconds_per_mm: Point<Bed>,
}

impl Timing {
    /// The lag, less the time by which the carriage trailed its motor.
    pub fn lag(&self, backlash_mm: [f64; 2]) -> Duration {
        self.lag.saturating_sub(Duration::from_secs_f64(self.seconds_per_mm.dot(backlash_mm.into()) / 2.0))
    }
}

/// Times runs of the beam. If the camera is too slow to catch it on its way, the lag of a blink must do.
pub fn measure(session: &mut Session, sheet: &Sheet, start: &Start, blink_lag: Duration) -> Result<Timing> {
    session.report(Stage::CameraLag, 0.0);
    let (machine, longest, middle) = (&session.rig.machine, blink_lag + HEADROOM, start.at);
    let mut half = start.beam_step * (0.5 * LONGEST_RUN * sheet.page.x.min(sheet.page.y) * USUAL_MM_PER_PIXEL);
    half = half * RUN_TIME.div_duration_f64(machine.travel_time(middle - half, middle + half)).min(1.0);
    let ends = [middle - half, middle + half].map(|end| machine.limits().clamp(end));
    let run_time = machine.travel_time(ends[0], ends[1]);

    // With no lag assumed, a frame's time is its arrival.
    session.rig.camera.set_lag(Duration::ZERO);
    machine.move_to(ends[0])?;
    session.pause(blink_lag)?;
    let lags: Vec<_> = (0..=longest.div_duration_f64(RESOLUTION) as u32).map(|step| RESOLUTION * step).collect();
    let (mut centres, mut places) = (Vec::new(), Vec::new());
    for end in [ends[1], ends[0]] {
        let (mut due, mut seen) = (session.now(), Vec::new());
        let over = due + run_time + blink_lag;
        machine.start_move(end)?;
        while due < over {
            let frame = session.frame_after(due)?;
            due = frame.exposed_at.max(due + run_time.max(RESOLUTION) / FRAMES_A_RUN);
            seen.extend(silhouette_centre(sheet, &frame).map(|centre| (centre, frame.exposed_at)));
        }
        machine.move_to(end)?;
        for (centre, arrived) in seen {
            let stood = lags.iter().map(|&lag| machine.position_at(arrived.checked_sub(lag)?));
            if let Some(stood) = stood.collect::<Option<Vec<_>>>() {
                centres.push(centre);
                places.push(stood);
            }
        }
    }

    let misfit_at = |lag: usize| misfit(&centres, &places.iter().map(|stood| stood[lag] - middle).collect::<Vec<_>>());
    let misfits: Vec<_> = (0..lags.len()).filter_map(|lag| Some((misfit_at(lag)?, lags[lag]))).collect();
    let worst = misfits.iter().map(|misfit| misfit.0).fold(0.0, f64::max);
    let best = misfits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    let pace = start.beam_step * (run_time.as_secs_f64() / ends[0].distance(ends[1]).max(1.0));
    let timing = match best.filter(|best| best.0 * 4.0 < worst) {
        Some((_, lag)) => Timing { lag, seconds_per_mm: pace },
        None => Timing { lag: blink_lag, seconds_per_mm: Point::default() },
    };
    session.rig.camera.set_lag(timing.lag);
    Ok(timing)
}

fn silhouette_centre(sheet: &Sheet, frame: &rig::Frame) -> Option<Point<Page>> {
    let shades = sheet.shades(frame);
    let backdrop = sheet::usual(&shades);
    Point::mean((0..shades.len()).filter(|&at| sheet::differ(shades[at], backdrop)).map(|at| sheet.centre_of(at)))
}

/// What is left of the silhouettes' centres after the best smooth function of the motors' positions.
fn misfit(centres: &[Point<Page>], stood: &[Point<Bed>]) -> Option<f64> {
    const TERMS: usize = 3;
    if centres.len() < 2 * TERMS {
        return None;
    }
    let terms = DMatrix::from_fn(stood.len(), TERMS, |row, power| (stood[row].x + stood[row].y).powi(power as i32));
    let solver = terms.tr_mul(&terms).cholesky()?;
    let left_over = |coordinate: fn(&Point<Page>) -> f64| {
        let seen = DVector::from_iterator(centres.len(), centres.iter().map(coordinate));
        (&terms * solver.solve(&terms.tr_mul(&seen)) - seen).norm_squared()
    };
    Some(left_over(|centre| centre.x) + left_over(|centre| centre.y))
}
