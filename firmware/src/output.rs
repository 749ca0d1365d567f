//! Results go to standard output; progress and errors go to standard error.
//!
//! Write errors are dropped on purpose: a closed pipe must not abandon the rig in the middle of a tap.

use std::io::Write;

use serde::Serialize;

/// Standard output, as text or as JSON.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    /// Whether a program is reading.
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints a line, whichever form was asked for.
    pub fn text(self, text: &str) {
        let mut stdout = std::io::stdout().lock();
        let _ = writeln!(stdout, "{text}").and_then(|()| stdout.flush());
    }

    /// Prints a result: `value` on one line for a program, or `words` for a person.
    pub fn result(self, value: &impl Serialize, words: &str) {
        match self.json.then(|| serde_json::to_string(value)) {
            Some(Ok(line)) => self.text(&line),
            Some(Err(error)) => note(&format!("tubebot: a result could not be written as JSON: {error}")),
            None => self.text(words),
        }
    }

    /// Prints progress: `event` on one line for a program, or `words` on standard error for a person.
    pub fn event(self, event: &impl Serialize, words: &str) {
        if self.json { self.result(event, words) } else { note(words) }
    }
}

/// Prints a line on standard error.
pub fn note(text: &str) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}
