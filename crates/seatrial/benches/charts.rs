//! Times the plan of a chart upgrade beside rendering its two charts: `cargo bench --bench charts [-- OLD NEW …]`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use seatrial_cluster::programs::{self, Program};

const RUNS: usize = 7;

fn milliseconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} ended with {status}");
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

/// A chart of 300 Deployments with their Services, and a CRD of 5,000 fields.
fn large_chart(folder: &Path, version: usize) -> Result<PathBuf> {
    const TEMPLATE: &str = "{{- range until 300 }}\n---\n\
        {apiVersion: v1, kind: Service, metadata: {name: app-{{ . }} }, spec: {selector: {app: app-{{ . }} }, ports: [{port: 80}]} }\n---\n\
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: app-{{ . }} }, spec: {selector: {matchLabels: {app: app-{{ . }} } }, \
        template: {metadata: {labels: {app: app-{{ . }} } }, spec: {containers: [{name: a, image: 'a:{{ $.Chart.Version }}'}]} } } }\n{{- end }}\n";
    let fields: String =
        (0..5000 + version).map(|n| format!("          field{n}:\n            type: string\n")).collect();
    let crd = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: apps.example.com}}\nspec:\n  \
         group: example.com\n  scope: Namespaced\n  names: {{kind: App, plural: apps}}\n  versions:\n  - name: v1\n    served: true\n    \
         storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        properties:\n{fields}"
    );
    let chart = folder.join(format!("generated-{version}"));
    let described = format!("apiVersion: v2\nname: large\nversion: {version}.0.0\n");
    for (name, text) in [("Chart.yaml", &*described), ("templates/all.yaml", TEMPLATE), ("crds/app.yaml", &crd)] {
        fs::create_dir_all(chart.join(name).with_file_name(""))?;
        fs::write(chart.join(name), text)?;
    }
    Ok(chart)
}

fn main() -> Result<()> {
    let (helm, scratch) = (programs::find(Program::Helm, Some("3"))?, tempfile::tempdir()?);
    let given = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).map(PathBuf::from);
    let charts: Vec<_> =
        [large_chart(scratch.path(), 1)?, large_chart(scratch.path(), 2)?].into_iter().chain(given).collect();
    println!("| new chart | rendering both | plan | ratio |\n| --- | --- | --- | --- |");
    for [old, new] in charts.as_chunks().0 {
        let render = |chart| {
            milliseconds(Command::new(&helm).args(["template", "--include-crds", "--kube-version=1.34.0"]).arg(chart))
        };
        let mut plan = Command::new(env!("CARGO_BIN_EXE_seatrial"));
        plan.env("HELM_BIN", &helm).arg("plan").arg("--from").arg(old).arg("--to").arg(new);
        let (mut rendering, mut planning) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            rendering.push(render(old)? + render(new)?);
            planning.push(milliseconds(&mut plan)?);
        }
        let [rendering, planning] =
            [rendering, planning].map(|mut times| *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
        println!("| {} | {rendering:.0} ms | {planning:.0} ms | {:.2} |", new.display(), planning / rendering);
    }
    Ok(())
}
