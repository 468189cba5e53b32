//! The report formats. They render a plan and decide nothing.

mod changes;
mod json;
pub mod style;
mod text;

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use seatrial_plan::Plan;

use crate::args::{Format, OutputArgs};
use crate::input::Inputs;

pub fn report(plan: &Plan, inputs: &Inputs, args: &OutputArgs) -> Result<()> {
    match args.output {
        Format::Text => print(&text::render(plan, inputs, args.verbose)),
        Format::Json => finish(std::io::stdout().lock().write_all(&json::render(plan, inputs)?)),
    }
}

/// Writes styled text to standard output, without its colours if that is no terminal.
pub fn print(text: &str) -> Result<()> {
    let plain = anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
    // Stripping first makes one write of what would be one for each styled word.
    finish(if plain {
        std::io::stdout().write_all(anstream::adapter::strip_str(text).to_string().as_bytes())
    } else {
        anstream::stdout().write_all(text.as_bytes())
    })
}

/// A reader that stops early, such as `head`, does not change the verdict.
fn finish(written: std::io::Result<()>) -> Result<()> {
    match written.and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the report"),
    }
}

pub fn complain(error: &anyhow::Error) {
    let (red, message) = (style::RED.bold(), format!("{error:#}"));
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{red}error{red:#}: {}", style::printable_lines(&message));
}
