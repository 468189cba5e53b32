//! Applies manifests to the sandbox with the real kubectl or Helm.

use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result};
use seatrial_model::Value;
use seatrial_plan::Redactor;

use super::Job;
use crate::programs;
use crate::run::applier::{Document, nameless, write_chart};
use crate::sandbox::Sandbox;

/// Returns what the applier printed, if it failed.
pub(super) fn apply(job: &Job, sandbox: &Sandbox, manifests: &[Value], chart_crds: &[Value]) -> Result<Option<String>> {
    let scratch = tempfile::tempdir_in(sandbox.folder())?;
    let objects = chart_crds.iter().map(|crd| (crd, true)).chain(manifests.iter().map(|manifest| (manifest, false)));
    let documents: Vec<_> =
        objects.map(|(object, in_crds_folder)| Document { object: object.clone(), in_crds_folder }).collect();
    let mut command = Command::new(&job.applier.program);
    programs::keep_to_kubeconfig(&mut command);
    match &job.applier.release {
        Some(release) => {
            command.stdin(nameless(|file| write_chart(file, "rehearsal", &documents, &vec![None; documents.len()]))?);
            command.args(["upgrade", "--install", "--no-hooks", "--take-ownership", release, "/dev/stdin"]);
            command.args(["--namespace", &job.namespace]);
        }
        None if documents.is_empty() => return Ok(None),
        None => {
            command.stdin(nameless(|file| documents.iter().try_for_each(|it| writeln!(file, "{}", it.object)))?);
            command.args(["apply", "--filename=-"]);
        }
    }
    command.args(&job.applier.flags).current_dir(scratch.path());
    command.env("HOME", scratch.path()).env("KUBECONFIG", sandbox.kubeconfig());
    let output = command.output().with_context(|| format!("cannot run {}", job.applier.program.display()))?;
    Ok((!output.status.success())
        .then(|| Redactor::of(manifests).message(String::from_utf8_lossy(&output.stderr).trim())))
}
