//! Compares a JSON plan with one recorded run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use seatrial_model::{Value, object};

use crate::case::Case;
use crate::truth;

/// Plans a case with the `seatrial` at `binary`, and fails with what differs from the recorded run.
pub fn judge(binary: &Path, case: &Case, applier: &str, run: &Value) -> Result<()> {
    let mut state = tempfile::NamedTempFile::new()?;
    write!(state, "{}", object! {"apiVersion": "v1", "kind": "List", "items": case.state(run)})?;
    let synced_by = format!("{applier}.yaml");
    let output = Command::new(binary)
        .current_dir(&case.folder)
        .args([
            "plan",
            "--from",
            "old.yaml",
            "--to",
            "new.yaml",
            "--release",
            "case",
            "--output",
            "json",
            "--show-secrets",
        ])
        .args(["--with", applier, "--kube-version", case.truth["kubernetes"].text(), "--state"])
        .arg(state.path())
        .args(case.folder.join(&synced_by).exists().then_some(["--synced-by", &synced_by]).into_iter().flatten())
        .env("KUBECONFIG", "")
        .output()?;
    let error = run["error"].text();
    let is_unreadable = ["error converting YAML", "YAML parse error", "error parsing", "no objects passed"]
        .iter()
        .any(|sign| error.contains(sign));
    match output.status.code() {
        Some(2) if is_unreadable => return Ok(()),
        Some(0) => ensure!(error.is_empty(), "exit 0, but the applier failed: {error}"),
        Some(1) => {}
        _ => bail!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)),
    }
    let report = Value::from_json(&String::from_utf8(output.stdout)?)?;
    check_verdict(run, &report, &case.given())?;
    if error.is_empty() {
        check_alarms(&case.about, applier, run, &report)?;
    }
    check_results(run, &report)
}

fn flagged(report: &Value, is_flagged: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    report["objects"].items().iter().filter(|object| is_flagged(object)).map(truth::key).collect()
}

/// Whether the update is refused, what restarts and what diverges, and that a finding explains each.
pub fn check_verdict(run: &Value, report: &Value, given: &[String]) -> Result<()> {
    let (mut explained, error) = (flagged(report, |object| object["action"].text() == "reject"), run["error"].text());
    ensure!(!explained.is_empty() || error.is_empty(), "missed the rejection: {error}");
    ensure!(explained.is_empty() || !error.is_empty(), "predicted a rejection of {explained:?}");
    for (flag, expected) in [("restarts", Some(truth::restarting(run))), ("diverges", truth::diverging(run))] {
        let Some(expected) = expected.filter(|_| error.is_empty()) else { continue };
        let predicted = flagged(report, |object| object[flag].is_true());
        // The recorded fresh install had the given objects under it, which a clean cluster has not.
        let wrong: Vec<_> = predicted
            .symmetric_difference(&expected)
            .filter(|name| flag == "restarts" || !given.contains(name))
            .collect();
        ensure!(wrong.is_empty(), "{flag}: wrong about {wrong:?}");
        explained.extend(predicted);
    }
    for finding in report["findings"].items() {
        explained.remove(&truth::key(&finding["object"]));
    }
    ensure!(explained.is_empty(), "no finding explains {explained:?}");
    Ok(())
}

/// That harm raises an alarm, and that a harmless update raises none.
fn check_alarms(about: &Value, applier: &str, run: &Value, report: &Value) -> Result<()> {
    let alarms = || report["findings"].items().iter().filter(|finding| finding["severity"].text() != "note");
    if about["harm"].items().contains(&applier.into()) {
        ensure!(
            alarms().any(|finding| !matches!(finding["outcome"].text(), "unknown" | "restarts")),
            "no warning of: {}",
            about["title"]
        );
        return Ok(());
    }
    let keeps_all = run["before"].entries().all(|(name, _)| run["after"].has(name) || run["givenAfter"].has(name));
    let ends_fresh = keeps_all && truth::diverging(run).is_some_and(|names| names.is_empty());
    let is_called_harmless = about["title"].text().starts_with("Harmless");
    let is_idle = is_called_harmless
        && ends_fresh
        && run["after"].entries().all(|(name, after)| truth::same(&run["before"][name], after));
    let is_false =
        |finding: &&Value| finding["severity"].text() == "error" || is_idle && finding["outcome"].text() != "unknown";
    let false_alarms: Vec<_> = alarms().filter(is_false).map(|finding| &finding["rule"]).collect();
    ensure!(false_alarms.is_empty() || !(is_called_harmless || ends_fresh), "false alarm: {false_alarms:?}");
    Ok(())
}

/// That each object ends up as predicted, also after a run that fails half-way.
pub fn check_results(run: &Value, report: &Value) -> Result<()> {
    let results = report["objects"].items().iter().filter(|object| object.has("result"));
    let predicted: BTreeMap<String, &Value> = results.map(|object| (truth::key(object), &object["result"])).collect();
    for (name, stored) in run["after"].entries() {
        let Some(result) = predicted.get(name.as_str()) else { bail!("{name} is missing") };
        let paths = truth::differences(&truth::comparable(result), &truth::comparable(stored), "");
        ensure!(paths.is_empty(), "{name} differs at {paths:?}");
    }
    let absent: Vec<_> =
        predicted.keys().filter(|name| !run["after"].has(name) && !run["givenAfter"].has(name)).collect();
    ensure!(absent.is_empty(), "{absent:?} would not exist");
    Ok(())
}
