//! `tubebot doctor`

use serde_json::Value;

use crate::support::tubebot;

#[test]
fn a_healthy_simulated_rig_passes_every_check() {
    let ran = tubebot(&["doctor", "--sim", "--json"]);
    let events: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((ran.code, &events[0]["name"]), (Some(0), &"board".into()), "{}", ran.stderr);
    assert_eq!(events.last().unwrap()["passed"], 12);
}

#[test]
fn a_flaw_is_named_with_its_fix_and_exit_3() {
    let ran = tubebot(&["doctor", "--sim", "--no-page", "--flaw", "reversed-axis"]);
    assert_eq!(ran.code, Some(3));
    assert!(ran.stdout.contains("Fix: Set `reverse = true` under [motion.y]."), "{}", ran.stdout);
}

#[test]
fn a_plotter_that_is_not_plugged_in_fails_the_first_check() {
    let folder = tempfile::tempdir().unwrap();
    let (file, port) = (folder.path().join("rig.toml"), folder.path().join("absent"));
    let text = include_str!("../calibration/grbl.toml");
    let with_port =
        |line: &str| if line.starts_with("port") { format!("port = {port:?}\n") } else { format!("{line}\n") };
    std::fs::write(&file, text.lines().map(with_port).collect::<String>()).unwrap();
    let ran = tubebot(&["doctor", "--rig", file.to_str().unwrap()]);
    assert_eq!(ran.code, Some(3));
    assert!(ran.stdout.starts_with("FAIL  Board") && ran.stdout.contains("11 skipped"), "{}", ran.stdout);
}
