//! The file in the state folder.

use std::fs;

use calibrate::{Calibration, StoreError};
use geometry::{Grid, Point};
use sim::Sim;

use crate::{quick, truth};

/// A simulated rig's file, cut down to one slice and one patch.
const VERSION_1: &str = include_str!("calibration-1.json");

fn load(text: &str) -> Result<Calibration, StoreError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("calibration.json"), text).unwrap();
    Calibration::load(folder.path())
}

#[test]
fn version_1_still_means_what_it_did() {
    let calibration = load(&format!("\u{feff}{VERSION_1}")).unwrap();
    let bed = calibration.bed_from_glass(calibration.glass_from_picture(Point::new(200.0, 500.0)));
    assert!(bed.distance(Point::new(21.610, 171.552)) < 0.01, "{bed:?}");
    let grid = Grid::covering(calibration.view(), 1.0);
    let hidden = calibration.shadow(Point::new(100.0, 100.0), &grid);
    let hides = |x, y| hidden[grid.index_of(calibration.glass_from_bed(Point::new(x, y))).unwrap()];
    assert!(hides(10.0, 68.0) && !hides(10.0, 100.0));
}

#[test]
fn saving_keeps_the_last_sound_file() {
    let folder = tempfile::tempdir().unwrap();
    let (state, old, new) =
        (folder.path().join("state"), load(VERSION_1).unwrap(), truth::calibrate(&Sim::new(quick())).unwrap());
    assert!(matches!(Calibration::load(&state), Err(StoreError::NotCalibrated(_))));
    old.save(&state).unwrap();
    new.save(&state).unwrap();
    assert_eq!(Calibration::load(&state).unwrap(), new);
    fs::write(state.join("calibration.json"), "{").unwrap();
    new.save(&state).unwrap();
    assert_eq!(load(&fs::read_to_string(state.join("calibration.previous.json")).unwrap()).unwrap(), old);
}

#[test]
fn damaged_impossible_and_newer_files_are_refused_by_name() {
    let edited = |key: &str, value: serde_json::Value| {
        let mut file: serde_json::Value = serde_json::from_str(VERSION_1).unwrap();
        *file.pointer_mut(key).unwrap() = value;
        file.to_string()
    };
    for (text, named) in [
        (String::new(), "damaged"),
        (VERSION_1[..500].to_owned(), "damaged"),
        (" ".repeat(9 << 20), "8 MiB"),
        (edited("/version", 2.into()), "version 2"),
        (edited("/axes/x", [0, 0].into()), "`axes`"),
        (edited("/camera/lens/k1", (-3).into()), "folds"),
        (edited("/touch_ms", 60_000.into()), "`touch_ms`"),
        (edited("/shadow/slices/0/depth", 0.into()), "`depth`"),
        (edited("/landmarks/pixels_per_cell", 0.into()), "`landmarks`"),
    ] {
        let message = load(&text).unwrap_err().to_string();
        assert!(message.contains(named), "{message}");
    }
}
