//! `tubebot calibrate`

use std::fs;

use crate::support::tubebot;

#[test]
fn an_unplugged_plotter_is_a_hardware_fault_and_the_old_calibration_stands() {
    let folder = tempfile::tempdir().unwrap();
    let [rig, port, stored] = ["rig.toml", "absent", "calibration.json"].map(|name| folder.path().join(name));
    let camera = format!("[camera]\nkind = \"rpicam\"\n[motion]\nkind = \"grbl\"\nport = {port:?}\n");
    fs::write(&rig, camera + "[stylus]\nkind = \"z-axis\"\nup_mm = -5.0\ndown_mm = -9.0\n").unwrap();
    fs::write(&stored, "the old one").unwrap();
    let [rig, state] = [&rig, folder.path()].map(|path| path.to_str().unwrap());
    let ran = tubebot(&["calibrate", "--rig", rig, "--state-dir", state, "--listen", "127.0.0.1:0"]);
    assert!(ran.code == Some(3) && ran.stderr.contains("absent"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(stored).unwrap(), "the old one");
}
