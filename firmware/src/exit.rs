//! How a command fails: one line on standard error, and an exit status that says whose fault it is.

use std::process::ExitCode;

use crate::output;

/// The exit statuses other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The input was fine, but the job cannot be done.
    CannotDo = 1,
    /// Wrong usage, or a file that is malformed, impossible or over a limit.
    BadInput = 2,
    /// A fault of the rig.
    Hardware = 3,
}

/// A failed command.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub cause: anyhow::Error,
}

impl Status {
    /// A failure of this kind with a message.
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { status: self, cause: anyhow::Error::msg(message.into()) }
    }
}

/// Gives any error its exit status.
pub trait OrExit<T> {
    fn or_exit(self, status: Status) -> Result<T, Failure>;
}

impl<T, E: Into<anyhow::Error>> OrExit<T> for Result<T, E> {
    fn or_exit(self, status: Status) -> Result<T, Failure> {
        self.map_err(|cause| Failure { status, cause: cause.into() })
    }
}

/// Prints the cause of a failure and gives the status to exit with.
pub fn report(result: Result<(), Failure>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure { status, cause }) => {
            output::note(&format!("tubebot: {cause:#}"));
            ExitCode::from(status as u8)
        }
    }
}
