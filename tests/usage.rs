//! The command line itself.

use crate::support::tubebot;

#[test]
fn an_unknown_command_is_wrong_usage() {
    let ran = tubebot(&["pour"]);
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("pour") && ran.stdout.is_empty());
}

#[test]
fn completions_name_the_program() {
    assert!(tubebot(&["completions", "bash"]).stdout.contains("_tubebot"));
}
