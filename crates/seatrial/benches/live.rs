//! Times a live plan of 1,000 objects beside `kubectl diff --server-side`: `cargo bench --bench live`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use seatrial_cluster::programs::{self, NEWEST_KUBERNETES, Program};
use seatrial_cluster::sandbox::{Options, Sandbox};

const RUNS: usize = 5;

/// The median seconds of a command that must end with `status` and print `says`.
fn time(command: &mut Command, status: i32, says: &str) -> Result<f64> {
    let mut seconds = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let output = command.output()?;
        seconds.push(start.elapsed().as_secs_f64());
        let is_right = output.status.code() == Some(status) && String::from_utf8_lossy(&output.stdout).contains(says);
        ensure!(is_right, "{command:?} ended with {}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[RUNS / 2])
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let fleet = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/fleet"))
        .arg("1000")
        .arg(scratch.path())
        .status()?;
    ensure!(fleet.success(), "tools/fleet failed");
    let sandbox = Sandbox::start(&Options::default())?;
    let reader = sandbox
        .add_user("reader", &serde_json::json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]))?;
    let command = |program: &Path, kubeconfig: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command
            .args(arguments.split(' '))
            .current_dir(scratch.path())
            .env("KUBECONFIG", kubeconfig)
            .env("HOME", scratch.path());
        command
    };
    let (kubectl, admin) = (programs::find(Program::Kubectl, Some(NEWEST_KUBERNETES))?, sandbox.kubeconfig());
    ensure!(
        command(&kubectl, admin, "apply --server-side -f old.yaml").output()?.status.success(),
        "cannot install the fleet"
    );

    let peer = time(&mut command(&kubectl, admin, "diff --server-side -f new.yaml"), 1, "app-249")?;
    println!("| 1,000 objects | median | |\n| --- | --- | --- |\n| `kubectl diff --server-side` | {peer:.2} s | |");
    for (name, kubeconfig, says) in [
        ("`seatrial plan`, with get and list only", reader.as_path(), "1000 writes could not be confirmed"),
        ("`seatrial plan`, with dry runs", admin, "1000 to update"),
    ] {
        let took =
            time(&mut command(Path::new(env!("CARGO_BIN_EXE_seatrial")), kubeconfig, "plan --to new.yaml"), 0, says)?;
        println!("| {name} | {took:.2} s | {:.1} times faster |", peer / took);
    }
    Ok(())
}
