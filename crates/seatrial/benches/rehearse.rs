//! Times a whole rehearsal of the example operator:
//! `cargo build --release --example store-operator && cargo bench --bench rehearse`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

const RUNS: usize = 3;
const SEATRIAL: &str = env!("CARGO_BIN_EXE_seatrial");

fn main() -> Result<()> {
    let operator = Path::new(SEATRIAL).with_file_name("examples").join("store-operator");
    ensure!(operator.exists(), "first run `cargo build --release --example store-operator`");
    println!("| variant | median | slowest |\n| --- | --- | --- |");
    for (variant, status) in [("good", 0), ("ignore", 1)] {
        let mut seconds = Vec::new();
        for _ in 0..RUNS {
            let start = Instant::now();
            let output = Command::new(SEATRIAL)
                .args("rehearse --from old.yaml --to new.yaml --state crd.yaml --control control.yaml".split(' '))
                .args(["--operator", &format!("'{}' {variant}", operator.display())])
                .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/store-operator"))
                .output()?;
            seconds.push(start.elapsed().as_secs_f64());
            ensure!(output.status.code() == Some(status), "{variant}: {}", String::from_utf8_lossy(&output.stderr));
        }
        seconds.sort_by(f64::total_cmp);
        println!("| {variant} | {:.1} s | {:.1} s |", seconds[RUNS / 2], seconds[RUNS - 1]);
    }
    Ok(())
}
