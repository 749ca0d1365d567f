//! `tubebot demo`, and `replay` of what it records.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, tubebot};

fn demo(folder: &Path, level: &str, more: &[&str]) -> Ran {
    let [board, gif] = ["level.txt", "demo.gif"].map(|name| folder.join(name).display().to_string());
    fs::write(&board, level).unwrap();
    tubebot(&[&["demo", "--json", "--level", &board, "--gif", &gif], more].concat())
}

#[test]
fn a_typed_level_is_won_through_a_dropped_tap_filmed_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().to_str().unwrap();
    let ran = demo(folder.path(), "RGBR\nGBRG\nBRGB\n-\n-\n", &["--faults", "missed-tap", "--state-dir", state]);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    let events: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = |name: &str| events.iter().position(|event| event["event"] == name).expect(name);
    assert!(first("calibrated") < first("fault") && first("fault") < first("recovering"));
    let (judged, finished) = (&events[first("judged")], events.last().unwrap());
    assert!(judged["won"] == true && finished["outcome"] == "won" && judged["pours"] == finished["pours"]);
    assert!(fs::read(folder.path().join("demo.gif")).unwrap().starts_with(b"GIF89a"));

    assert_eq!(tubebot(&["replay", "--state-dir", state]).code, Some(0));
    let run = folder.path().join("runs/000001");
    fs::copy(run.join("0001.jpg"), run.join("0003.jpg")).unwrap();
    let ran = tubebot(&["replay", "1", "--state-dir", state]);
    assert!(ran.code == Some(1) && ran.stdout.contains("0003.jpg"), "{}", ran.stdout);
}

#[test]
fn a_level_that_cannot_be_shown_is_refused_before_anything_moves() {
    let folder = tempfile::tempdir().unwrap();
    for (level, cause) in [("RRRB\nBBBB\n-\n", "appears"), ("??RB\n??BR\n-\n", "must know every cell")] {
        let ran = demo(folder.path(), level, &[]);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn a_run_in_format_1_still_replays() {
    let ran = tubebot(&["replay", concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/samples/run-1"), "--json"]);
    assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap()["frames"], 2);
}

#[test]
fn a_folder_that_is_no_run_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    for args in [["replay", path, "--json"], ["replay", "--state-dir", path]] {
        let ran = tubebot(&args);
        assert!(ran.code == Some(2) && ran.stderr.contains(path), "{}", ran.stderr);
    }
}
