//! Arguments, users' files, and everything a person sees.

/// Runs the program on the process's arguments.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
