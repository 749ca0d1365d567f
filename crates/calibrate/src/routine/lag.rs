//! Timing the camera against the motors.
//!
//! The carriage goes along a line and back. With the right lag, its silhouette in each frame depends on nothing but
//! where the motors then were; with a wrong one, the way there and the way back disagree.

use std::time::Duration;

use geometry::{Bed, Page, Point};
use nalgebra::{DMatrix, DVector};

use super::sheet::{self, Sheet};
use super::{Result, Session, Stage};
use crate::axes::Axes;

/// The longest run, as a share of the page's shorter side. The carriage stays wholly over the page.
const LONGEST_RUN: f64 = 0.4;
/// A slow gantry's run is cut down to about this.
const RUN_TIME: Duration = Duration::from_secs(2);
const FRAMES_A_RUN: u32 = 4;
const RESOLUTION: Duration = Duration::from_millis(2);
/// How far past the lag of a blink to search: a pattern can reach the glass before the page has said so.
const HEADROOM: Duration = Duration::from_millis(200);

/// Gives the lag from runs along `step`, or `blink_lag` if the camera is too slow to catch the carriage on its way.
pub fn measure(
    session: &mut Session,
    sheet: &Sheet,
    axes: &Axes<Page>,
    step: Point<Bed>,
    blink_lag: Duration,
) -> Result<Duration> {
    session.report(Stage::CameraLag, 0.0);
    let (machine, longest) = (&session.rig.machine, blink_lag + HEADROOM);
    let middle = axes.bed_from_plane(sheet.page * 0.5);
    let mut half = step * (0.5 * LONGEST_RUN * sheet.page.x.min(sheet.page.y) / axes.scale());
    half = half * RUN_TIME.div_duration_f64(machine.travel_time(middle - half, middle + half)).min(1.0);
    let ends = [middle - half, middle + half].map(|end| machine.limits().clamp(end));
    let run_time = machine.travel_time(ends[0], ends[1]);

    // With no lag assumed, a frame's time is its arrival.
    session.rig.camera.set_lag(Duration::ZERO);
    machine.move_to(ends[0])?;
    session.pause(HEADROOM)?;
    let lags: Vec<_> = (0..=longest.div_duration_f64(RESOLUTION) as u32).map(|step| RESOLUTION * step).collect();
    let (mut centres, mut places) = (Vec::new(), Vec::new());
    for end in [ends[1], ends[0], ends[1], ends[0]].into_iter().take(if run_time < RUN_TIME / 2 { 4 } else { 2 }) {
        let (first, mut frames) = (session.now() + blink_lag, Vec::new());
        machine.start_move(end)?;
        for frame in 0..FRAMES_A_RUN {
            let due = first + run_time * frame / FRAMES_A_RUN;
            machine.poll()?;
            frames.push(session.frame_after(frames.last().map_or(due, |last: &rig::Frame| last.exposed_at.max(due)))?);
        }
        while machine.poll()?.moving {
            session.pause(RESOLUTION)?;
        }
        for frame in frames {
            let stood = lags.iter().map(|&lag| machine.position_at(frame.exposed_at.checked_sub(lag)?));
            if let (Some(centre), Some(stood)) = (silhouette_centre(sheet, &frame), stood.collect::<Option<Vec<_>>>()) {
                centres.push(centre);
                places.push(stood);
            }
        }
    }

    let misfit_at = |lag: usize| misfit(&centres, &places.iter().map(|stood| stood[lag] - middle).collect::<Vec<_>>());
    let misfits: Vec<_> = (0..lags.len()).filter_map(|lag| Some((misfit_at(lag)?, lags[lag]))).collect();
    let worst = misfits.iter().map(|misfit| misfit.0).fold(0.0, f64::max);
    let best = misfits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(best.filter(|best| best.0 * 4.0 < worst).map_or(blink_lag, |best| best.1))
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
