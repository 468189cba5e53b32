//! Plans the releases of a `seatrial.toml`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use seatrial_plan::{Finding, Outcome, Plan, Rule, Severity};

use crate::args::UpdateArgs;
use crate::config::Config;
use crate::input::Inputs;
use crate::sources::{Base, program};

/// The releases as one plan, and the names of those that could not be planned. `--release` picks one.
pub fn plan(
    file: &Path,
    given: &UpdateArgs,
    plan_one: impl Fn(&UpdateArgs) -> Result<(Plan, Inputs)> + Sync,
) -> Result<(Plan, Inputs, Vec<String>)> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let config = Config::read(file, folder)?;
    let names: Vec<&str> =
        config.names().filter(|name| given.release.as_deref().is_none_or(|only| only == *name)).collect();
    let all = config.names().collect::<Vec<_>>().join(", ");
    ensure!(!all.is_empty(), "{} lists no [[release]]; add one, or name the new version with --to", file.display());
    ensure!(!names.is_empty(), "{} has no such release; it has {all}", file.display());
    ensure!(
        given.from.is_empty() || names.len() == 1,
        "--from names one release's old side; pick it with --release, or use --base"
    );

    let base = given.base.as_ref().map(|revision| Base::find(revision, file).map(Arc::new)).transpose()?;
    // Which chart version and values a release had is written in the configuration of that time.
    let former_file = base.as_ref().map(|base| base.file(file)).transpose()?.flatten();
    let former = former_file.map(|file| Config::read(&file, folder));
    let (former, unreadable) = former.transpose().map_or_else(|error| (None, Some(error)), |former| (former, None));
    let plan_release = |name: &&str| {
        let mut args = config.arguments(name, given)?;
        args.former = former.as_ref().and_then(|former| former.arguments(name, given).ok()).map(Box::new);
        args.checkout = base.clone();
        plan_one(&args)
    };
    let results: Vec<_> = program::waiting_pool()?.install(|| names.par_iter().map(plan_release).collect());

    let (mut inputs, mut parts, mut failures) = (Inputs::default(), Vec::new(), Vec::new());
    for (name, result) in names.iter().zip(results) {
        match result {
            Ok((plan, own)) => parts.push((name.to_string(), plan, inputs.absorb(own))),
            Err(error) => failures.push((name.to_string(), format!("{error:#}"))),
        }
    }
    let mut plan = Plan::of_releases(parts).ok_or_else(|| {
        anyhow!(failures.iter().map(|(name, error)| format!("{name}: {error}")).collect::<Vec<_>>().join("\n"))
    })?;
    for acceptance in &config.accepted {
        let was_planned = |name: &str| plan.releases.iter().any(|release| release.name == name);
        let expects_use = acceptance.release.as_deref().map_or_else(|| config.names().all(was_planned), was_planned);
        plan.accept(acceptance, expects_use);
    }
    let mut unchecked = |severity, message: String, why: String| {
        plan.findings.push(Rule::NOT_CHECKED.raise(Finding::new(severity, Outcome::Unknown, message).why(why)));
    };
    for (name, error) in &failures {
        unchecked(Severity::Error, format!("the release {name} could not be planned"), error.clone());
    }
    for name in former
        .iter()
        .flat_map(Config::names)
        .filter(|name| given.release.is_none() && config.names().all(|own| own != *name))
    {
        unchecked(
            Severity::Note,
            format!("the release {name} is no longer listed"),
            "Its removal is not planned.".into(),
        );
    }
    if let Some((error, base)) = unreadable.zip(base) {
        unchecked(
            Severity::Note,
            "the old side is planned with today's configuration".into(),
            base.shown(&format!("{error:#}")),
        );
    }
    plan.sort_findings();
    Ok((plan, inputs, failures.into_iter().map(|(name, _)| name).collect()))
}
