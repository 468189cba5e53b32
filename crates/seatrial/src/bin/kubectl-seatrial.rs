//! `kubectl seatrial`: kubectl finds this program by its name, and it runs the `seatrial` beside it.

use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let name = format!("seatrial{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().map(|own| own.with_file_name(&name)).ok().filter(|path| path.is_file());
    let mut command = Command::new(beside.unwrap_or_else(|| name.into()));
    command.args(std::env::args_os().skip(1));
    // Replacing this process hands signals to seatrial, which may be in the middle of a route.
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => return ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)),
        Err(error) => error,
    };
    eprintln!("error: cannot run seatrial, which belongs beside kubectl-seatrial or on PATH: {error}");
    ExitCode::from(2)
}
