//! Times an offline plan beside its peers, and shows how it grows: `cargo bench --bench offline`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use seatrial_cluster::programs::{self, NEWEST_KUBERNETES, Program};
use seatrial_cluster::sandbox::{Options, Sandbox};
use seatrial_model::yaml;
use wait4::Wait4;

// The product's own, so that parsing alone is timed on equal terms.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct Timing {
    milliseconds: f64,
    mebibytes: u64,
}

fn median(runs: usize, mut run: impl FnMut() -> Result<u64>) -> Result<Timing> {
    let mut timings = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        let mebibytes = run()?;
        timings.push(Timing { milliseconds: start.elapsed().as_secs_f64() * 1000.0, mebibytes });
    }
    timings.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    Ok(timings.swap_remove(runs / 2))
}

/// Times a command that must end with `status`.
fn time(runs: usize, status: i32, command: &mut Command) -> Result<Timing> {
    median(runs, || {
        let used = command.stdout(Stdio::null()).spawn()?.wait4()?;
        ensure!(used.status.code() == Some(status), "{command:?} ended with {}", used.status);
        Ok(used.rusage.maxrss >> 20)
    })
}

fn plan(runs: usize, folder: &Path, flags: &[&str]) -> Result<Timing> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seatrial"));
    time(runs, 0, command.current_dir(folder).args(["plan", "--from", "old.yaml", "--to", "new.yaml"]).args(flags))
}

fn fleet(scratch: &Path, objects: usize) -> Result<PathBuf> {
    let folder = scratch.join(format!("fleet-{objects}"));
    time(
        1,
        0,
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/fleet")).arg(objects.to_string()).arg(&folder),
    )?;
    Ok(folder)
}

/// An update whose two sides `side` writes, given a version.
fn update(scratch: &Path, name: &str, side: impl Fn(usize) -> String) -> Result<PathBuf> {
    let folder = scratch.join(name);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("old.yaml"), side(1))?;
    fs::write(folder.join("new.yaml"), side(2))?;
    Ok(folder)
}

fn deployment(name: usize, version: usize, container: &str) -> String {
    format!(
        "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: a{name}}}, spec: {{selector: {{matchLabels: {{app: a{name}}}}}, \
         template: {{metadata: {{labels: {{app: a{name}, v: v{version}}}}}, spec: {{containers: [{{name: a, image: i, {container}}}]}}}}}}}}\n"
    )
}

/// Shapes that tempt a merge or a rule to compare everything with everything. Each version changes every entry.
fn awkward(shape: &str, size: usize, version: usize) -> String {
    let repeat = |each: &dyn Fn(usize) -> String| (0..size).map(each).collect::<String>();
    match shape {
        "env vars" => deployment(
            0,
            version,
            &format!("env: [{}]", repeat(&|n| format!("{{name: V{}, value: v{version}}},", n + version * size / 2))),
        ),
        "ports" => deployment(
            0,
            version,
            &format!("ports: [{}]", repeat(&|n| format!("{{containerPort: {}}},", n + version * size / 2))),
        ),
        "policies and as many workloads" => repeat(&|n| {
            let next = (n + 1) % size;
            let policy = format!(
                "---\n{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: a{n}}}, spec: {{podSelector: {{matchLabels: {{app: a{next}}}}}, \
                 ingress: [{{from: [{{podSelector: {{matchLabels: {{app: a{n}}}}}}}], ports: [{{port: 80}}, {{port: {version}}}]}}]}}}}\n\
                 ---\n{{apiVersion: v1, kind: Service, metadata: {{name: a{n}}}, spec: {{selector: {{app: a{n}}}, ports: [{{port: 80}}]}}}}\n"
            );
            deployment(n, version, &format!("args: ['http://a{next}:80']")) + &policy
        }),
        _ => repeat(&|n| {
            let service = format!(
                "---\n{{apiVersion: v1, kind: Service, metadata: {{name: a{n}}}, spec: {{selector: {{app: a{n}, v: v1}}, ports: [{{port: 80}}]}}}}\n"
            );
            deployment(n, version, "") + &service
        }),
    }
}

fn peers(folder: &Path, plan: f64) -> Result<()> {
    let sandbox = Sandbox::start(&Options::default())?;
    let run = |runs, status, program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command
            .current_dir(folder)
            .args(arguments.split(' '))
            .env("KUBECONFIG", sandbox.kubeconfig())
            .env("HOME", folder);
        time(runs, status, &mut command)
    };
    let (kubectl, helm) =
        (programs::find(Program::Kubectl, Some(NEWEST_KUBERNETES))?, programs::find(Program::Helm, Some("4"))?);
    for side in ["old", "new"] {
        fs::create_dir_all(folder.join(side).join("templates"))?;
        fs::write(folder.join(side).join("Chart.yaml"), "apiVersion: v2\nname: fleet\nversion: 0.0.0\n")?;
        fs::copy(folder.join(format!("{side}.yaml")), folder.join(side).join("templates/all.yaml"))?;
    }
    let peers = [
        (&kubectl, "apply -f old.yaml -n b", "diff -f new.yaml -n b", 1, "kubectl diff"),
        (
            &helm,
            "install fleet old -n c",
            "upgrade fleet new --dry-run=server -n c",
            0,
            "helm upgrade --dry-run=server",
        ),
    ];
    for (program, install, preview, status, name) in peers {
        run(1, 0, &kubectl, &format!("create namespace {}", &install[install.len() - 1..]))?;
        run(1, 0, program, install)?;
        let took = run(3, status, program, preview)?.milliseconds;
        println!("| `{name}` | {took:.0} ms | {:.0} times the plan |", took / plan);
    }
    Ok(())
}

/// The plan of 1,000 objects against parsing alone and against the peers.
fn side_by_side(scratch: &Path) -> Result<()> {
    println!("\n| 1,000 objects | median | |\n| --- | --- | --- |");
    let thousand = fleet(scratch, 1000)?;
    let parsing = median(41, || {
        for side in ["old.yaml", "new.yaml"] {
            let text = fs::read_to_string(thousand.join(side))?;
            let parsed = yaml::documents(&text).into_iter().map(|range| yaml::parse(&text[range]));
            std::hint::black_box(parsed.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(0)
    })?
    .milliseconds;
    println!("| parsing both files on one core | {parsing:.1} ms | |");
    let mut plans = Vec::new();
    for applier in ["kubectl", "server-side", "helm3", "helm4"] {
        let took = plan(41, &thousand, &["--with", applier])?.milliseconds;
        println!("| `seatrial plan --with {applier}` | {took:.1} ms | {:.2} times the parsing |", took / parsing);
        plans.push(took);
    }
    peers(&thousand, plans[0])
}

fn growth(scratch: &Path) -> Result<()> {
    println!("\n| size | median | against a tenth of it | peak memory |\n| --- | --- | --- | --- |");
    let row = |name: &str, smaller: &Timing, larger: &Timing| {
        let growth = larger.milliseconds / smaller.milliseconds;
        println!("| {name} | {:.0} ms | {growth:.1} times | {} MiB |", larger.milliseconds, larger.mebibytes);
    };
    let (base, larger) = (plan(21, &fleet(scratch, 1000)?, &[])?, plan(9, &fleet(scratch, 10_000)?, &[])?);
    row("10,000 objects", &base, &larger);
    row("100,000 objects", &larger, &plan(3, &fleet(scratch, 100_000)?, &[])?);
    for shape in ["env vars", "ports", "Services and as many workloads", "policies and as many workloads"] {
        for applier in ["helm3", "helm4"] {
            let [small, large] = [1000, 10_000].map(|size| {
                // Each Service loses its pods, which is an error.
                let flags = ["--with", applier, "--fail-on", "never"];
                plan(5, &update(scratch, "awkward", |version| awkward(shape, size, version))?, &flags)
            });
            row(&format!("10,000 {shape}, `{applier}`"), &small?, &large?);
        }
    }
    Ok(())
}

/// A repository whose releases each have three apps of a fleet, all in one namespace and all changed.
fn repository(scratch: &Path, releases: usize, applier: &str) -> Result<PathBuf> {
    let (sides, folder) = (fleet(scratch, 12 * releases)?, scratch.join(format!("releases-{releases}-{applier}")));
    let write = |side: &str| {
        let text = fs::read_to_string(sides.join(side))?;
        for (number, documents) in Vec::from_iter(text.split("---\n").skip(1)).chunks(12).enumerate() {
            fs::create_dir_all(folder.join(format!("r{number}")))?;
            fs::write(folder.join(format!("r{number}/all.yaml")), documents.join("---\n"))?;
        }
        anyhow::Ok(())
    };
    write("old.yaml")?;
    let tables: String = (0..releases).map(|it| format!("[[release]]\nname = 'r{it}'\nsource = 'r{it}'\n")).collect();
    fs::write(folder.join("seatrial.toml"), format!("version = 1\n[defaults]\nwith = '{applier}'\n{tables}"))?;
    for step in ["init -q -b main", "add -A", "-c user.name=bench -c user.email=bench@example.com commit -qm old"] {
        time(
            1,
            0,
            Command::new("git").current_dir(&folder).env("GIT_CONFIG_GLOBAL", "/dev/null").args(step.split(' ')),
        )?;
    }
    write("new.yaml")?;
    Ok(folder)
}

fn many_releases(scratch: &Path) -> Result<()> {
    println!("\n| applier | 30 releases | 300 releases | growth | peak memory |\n| --- | --- | --- | --- | --- |");
    for applier in ["kubectl", "helm3", "flux"] {
        let [few, many] = [30, 300].map(|releases| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_seatrial"));
            time(11, 0, command.current_dir(repository(scratch, releases, applier)?).args(["plan", "--base", "main"]))
        });
        let (few, Timing { milliseconds: many, mebibytes }) = (few?.milliseconds, many?);
        println!("| `{applier}` | {few:.0} ms | {many:.0} ms | {:.1} times | {mebibytes} MiB |", many / few);
    }
    Ok(())
}

fn start_up(scratch: &Path) -> Result<()> {
    let one = plan(101, &update(scratch, "one", |version| deployment(0, version, ""))?, &[])?.milliseconds;
    let mut kubectl = Command::new(programs::find(Program::Kubectl, Some(NEWEST_KUBERNETES))?);
    let peer = time(41, 0, kubectl.args(["version", "--client"]).env("KUBECONFIG", scratch.join("none")))?.milliseconds;
    println!("\n| start-up | median | |\n| --- | --- | --- |\n| a one-object plan | {one:.1} ms | |");
    println!("| `kubectl version --client` | {peer:.1} ms | {:.1} times the plan |", peer / one);
    Ok(())
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    [start_up, many_releases, growth, side_by_side].iter().try_for_each(|table| table(scratch.path()))
}
