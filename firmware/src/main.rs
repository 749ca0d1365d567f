//! The `tubebot` program.

fn main() -> std::process::ExitCode {
    tubebot::run()
}
