//! `terraform plan` for Kubernetes updates.

mod args;
mod cluster;
mod commands;
mod config;
mod input;
mod output;
mod past;
mod releases;
mod sources;

use std::process::ExitCode;

use clap::Parser;

// Value trees are many small allocations, made on one thread and freed on another.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Says what a Kubernetes update will do, before it does it.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0, nothing at or above --fail-on; 1, findings; 2, seatrial could not do its job."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(commands::Verdict::Passed) => ExitCode::SUCCESS,
        Ok(commands::Verdict::Failed) => ExitCode::from(1),
        Err(error) => {
            output::complain(&error);
            ExitCode::from(2)
        }
    }
}
