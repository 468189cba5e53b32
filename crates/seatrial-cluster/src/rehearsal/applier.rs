//! Applies manifests to the sandbox with the real kubectl or Helm.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use seatrial_model::Value;

use super::Job;
use crate::sandbox::Sandbox;

/// Returns what the applier printed, if it failed.
pub(super) fn apply(job: &Job, sandbox: &Sandbox, manifests: &[Value], chart_crds: &[Value]) -> Result<Option<String>> {
    let scratch = tempfile::tempdir_in(sandbox.folder())?;
    let mut command = Command::new(&job.applier.program);
    match &job.applier.release {
        Some(release) => {
            write_chart(&scratch.path().join("chart"), manifests, chart_crds)?;
            command.args(["upgrade", "--install", "--no-hooks", "--take-ownership", release, "./chart"]);
            command.args(["--namespace", &job.namespace]);
        }
        None if manifests.is_empty() && chart_crds.is_empty() => return Ok(None),
        None => {
            fs::write(scratch.path().join("manifests.yaml"), documents(chart_crds) + &documents(manifests))?;
            command.args(["apply", "--filename=manifests.yaml"]);
        }
    }
    command.args(&job.applier.flags).current_dir(scratch.path()).stdin(Stdio::null());
    command.env("HOME", scratch.path()).env("KUBECONFIG", sandbox.kubeconfig());
    let output = command.output().with_context(|| format!("cannot run {}", job.applier.program.display()))?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).trim().to_owned()))
}

/// The manifests are already rendered, so the one template only copies them in.
fn write_chart(chart: &Path, manifests: &[Value], crds: &[Value]) -> std::io::Result<()> {
    for folder in ["crds", "files", "templates"] {
        fs::create_dir_all(chart.join(folder))?;
    }
    fs::write(chart.join("Chart.yaml"), "apiVersion: v2\nname: rehearsal\nversion: 0.0.0\n")?;
    let template = "{{ range $path, $_ := .Files.Glob \"files/*\" }}{{ $.Files.Get $path }}{{ end }}";
    fs::write(chart.join("templates/all.yaml"), template)?;
    // One file each, since Helm limits a file's size.
    for (folder, objects) in [("crds", crds), ("files", manifests)] {
        for (index, object) in objects.chunks(1).enumerate() {
            fs::write(chart.join(format!("{folder}/{index:06}.yaml")), documents(object))?;
        }
    }
    Ok(())
}

/// JSON is YAML. The comment keeps a reader from taking the whole stream for JSON.
fn documents(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n#\n{}\n", object.to_json())).collect()
}
