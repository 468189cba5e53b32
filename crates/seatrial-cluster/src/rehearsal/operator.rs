//! The operator's process.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use seatrial_model::Value;

use crate::sandbox::Sandbox;
use crate::sandbox::process::{ProcessGroup, log_tail};

const LOG_LINES: usize = 20;
/// Time to give up a leader's lock after SIGTERM.
const GRACE: Duration = Duration::from_secs(5);

pub(super) struct Operator {
    processes: ProcessGroup,
    log: PathBuf,
}

impl Operator {
    /// Runs `script` in the user's folder and with the user's `PATH`, but nothing else of theirs.
    pub(super) fn start(script: &str, sandbox: &Sandbox, env: &BTreeMap<String, String>, as_pod: bool) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("home-").tempdir()?.keep();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        if as_pod {
            command
                .env("KUBERNETES_SERVICE_HOST", "127.0.0.1")
                .env("KUBERNETES_SERVICE_PORT", sandbox.port().to_string());
        }
        command.envs(env).env("HOME", &home).env("TMPDIR", &home).env("KUBECONFIG", sandbox.operator_kubeconfig());
        let (mut processes, log) = (ProcessGroup::new()?, home.with_extension("log"));
        processes.spawn("the operator", &mut command, &log)?;
        Ok(Self { processes, log })
    }

    /// Its exit status, if it has ended.
    pub(super) fn ended(&mut self) -> Option<String> {
        self.processes.ended().map(|(_, status)| status.to_string())
    }

    pub(super) fn log(&self) -> String {
        log_tail(&self.log, LOG_LINES)
    }

    pub(super) fn stop(self) {
        self.processes.terminate(GRACE);
    }
}

/// Writes the files that a pod has for its service account, which some operators read even when given a kubeconfig.
pub(super) fn write_account(folder: &Path, sandbox: &Sandbox, namespace: &str) -> Result<()> {
    let config = Value::from_json(&fs::read_to_string(sandbox.operator_kubeconfig())?)?;
    let token = config["users"].items().first().map_or("", |user| user.at("user.token").text());
    fs::write(folder.join("token"), token)?;
    fs::write(folder.join("namespace"), namespace)?;
    fs::copy(sandbox.folder().join("ca.crt"), folder.join("ca.crt"))?;
    Ok(())
}
