//! The closing test: the camera finds fresh dots, the stylus taps them as it would in a game, and the page judges.

use geometry::{Glass, Grid, Homography, Page, Point, Rect};

use super::sheet::BACKDROP;
use super::{Result, Session, Stage, dots};
use crate::accuracy::TestTap;
use crate::{CalibrateError, Calibration};

/// Shares of the page that no fit has used, in a round that begins near the survey's end and finishes in the middle.
const PLACES: [[f64; 2]; 10] = [
    [0.22, 0.80],
    [0.53, 0.88],
    [0.87, 0.79],
    [0.79, 0.53],
    [0.88, 0.22],
    [0.55, 0.12],
    [0.13, 0.23],
    [0.20, 0.51],
    [0.47, 0.64],
    [0.52, 0.41],
];
const LEAST_POINTS: usize = 4;
const DOT_RADIUS_MM: f64 = 3.0;
/// A dot seen further than this from its place is not worth tapping, and a tap this far out ends the test.
const FURTHEST_SPOT_MM: f64 = 5.0;

pub fn tap_fresh_points(
    session: &mut Session,
    calibration: &Calibration,
    glass_from_page: &Homography<Page, Glass>,
) -> Result<Vec<TestTap>> {
    session.report(Stage::Testing, 0.0);
    let machine = &session.rig.machine;
    let tip = machine.poll()?.position;
    let usable = |&place: &Point<Page>| {
        let at = glass_from_page.apply(place);
        let around = Grid::covering(Rect { min: at, max: at }.grown(DOT_RADIUS_MM + 2.0), 1.0);
        let (pixel, [width, height]) = (calibration.picture_from_glass(at), calibration.picture_size);
        let picture = Rect { min: Point::default(), max: Point::new(width.into(), height.into()) };
        machine.limits().grown(-1.0).contains(calibration.bed_from_glass(at))
            && picture.grown(-picture.size().length() / 50.0).contains(pixel)
            && !calibration.shadow(tip, &around).contains(&true)
    };
    let places: Vec<_> = PLACES.into_iter().map(|place| session.on_page(place)).filter(usable).collect();
    if places.len() < LEAST_POINTS {
        return Err(CalibrateError::PageOutOfReach);
    }

    let blank = session.look()?;
    session.show(BACKDROP, &places, DOT_RADIUS_MM * session.page.x / calibration.page_size_mm()[0])?;
    let spots = session.look_for(|frame| {
        Some(dots::find_spots(&blank.image, &frame.image)).filter(|spots| spots.len() >= places.len())
    })?;
    let seen_at = |&place: &Point<Page>| {
        let aimed = glass_from_page.apply(place);
        let seen = spots.iter().map(|&spot| calibration.glass_from_picture(spot));
        let nearest = seen.min_by(|a, b| a.distance(aimed).total_cmp(&b.distance(aimed)))?;
        (nearest.distance(aimed) < FURTHEST_SPOT_MM).then_some((aimed, nearest))
    };
    let points: Vec<_> = places.iter().map(seen_at).collect::<Option<_>>().ok_or(CalibrateError::Disturbed)?;
    session.show(BACKDROP, &[], 0.0)?;

    let mut taps = Vec::new();
    for &(aimed, seen) in &points {
        session.report(Stage::Testing, taps.len() as f64 / points.len() as f64);
        machine.move_to(machine.limits().clamp(calibration.bed_from_glass(seen)))?;
        let landed = glass_from_page.apply(session.touch(calibration.touch_time())?);
        taps.push(TestTap { aimed, landed });
        if landed.distance(aimed) > FURTHEST_SPOT_MM {
            // The test is failed, and the next tap might leave the page.
            break;
        }
    }
    Ok(taps)
}
