//! The stored formats: runs and buttons.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use rig::Frame;
use serde_json::json;
use watch::Buttons;
use watch::record::{Caps, RecordError, Recorder, Run, list};

fn frame(bytes: usize) -> Frame {
    Frame { exposed_at: Duration::ZERO, image: Arc::default(), jpeg: Some(vec![7; bytes].into()) }
}

#[test]
fn frames_stop_at_the_cap_and_the_oldest_runs_make_room() {
    let (runs, caps) = (tempfile::tempdir().unwrap(), Caps { run_bytes: 25_000, total_bytes: 70_000 });
    for _ in 0..5 {
        let mut recorder = Recorder::begin(runs.path(), caps).unwrap();
        (0..4).for_each(|step| recorder.note(Duration::from_secs(step), json!(step), Some(&frame(10_000))).unwrap());
    }
    assert_eq!(list(runs.path()), ["000005", "000004", "000003"]);
    let run = Run::open(&runs.path().join("000005")).unwrap();
    assert_eq!(run.entries.iter().map(|entry| entry.frame.is_some()).collect::<Vec<_>>(), [true, true, false, false]);
    assert!(run.file("../000004/0001.jpg").is_err());
}

#[test]
fn a_log_cut_off_at_any_byte_after_its_header_opens() {
    let runs = tempfile::tempdir().unwrap();
    let mut recorder = Recorder::begin(runs.path(), Caps::default()).unwrap();
    (0..2).for_each(|_| recorder.note(Duration::ZERO, json!({"text": "1 → 2"}), Some(&frame(9))).unwrap());
    let path = recorder.folder().join("run.jsonl");
    let whole = fs::read(&path).unwrap();
    for length in whole.iter().position(|&byte| byte == b'\n').unwrap()..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let whole_lines = whole[..=length].iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(Run::open(recorder.folder()).unwrap().entries.len(), whole_lines - 1);
    }
}

#[test]
fn files_from_a_later_release_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run.jsonl"), "{\"version\":2,\"started\":0}\n").unwrap();
    assert!(matches!(Run::open(folder.path()), Err(RecordError::Newer(2))));
    assert_eq!(Buttons::load(folder.path()).unwrap(), Buttons::default());
    fs::write(folder.path().join("buttons.json"), "{\"version\":2,\"restart\":3}").unwrap();
    assert!(Buttons::load(folder.path()).unwrap_err().to_string().contains("later release"));
}

#[test]
fn buttons_in_format_1_open_whole() {
    let sample = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let (buttons, copy) = (Buttons::load(&sample).unwrap(), tempfile::tempdir().unwrap());
    assert!(buttons.restart.is_some() && buttons.next.is_none());
    buttons.save(copy.path()).unwrap();
    let stored = |folder: &std::path::Path| -> serde_json::Value {
        serde_json::from_slice(&fs::read(folder.join("buttons.json")).unwrap()).unwrap()
    };
    assert_eq!(stored(copy.path())["restart"], stored(&sample)["restart"]);
}
