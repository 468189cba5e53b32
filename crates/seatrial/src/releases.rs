//! Plans the releases of a `seatrial.toml`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, ensure};
use rayon::prelude::*;
use seatrial_plan::{Action, Finding, Outcome, Place, Plan, Rule, Severity, Spot};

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
    let (former, unreadable) = split(former_file.map(|file| Config::read(&file, folder)));
    let plan_release = |name: &&str| {
        let mut args = config.arguments(name, given, None)?;
        let as_it_was = former.as_ref().map(|former| {
            let name = config.name_in(former, name).context("it was not listed then")?;
            former.arguments(name, given, base.as_deref())
        });
        let (former, doubt) = split(as_it_was);
        (args.former, args.checkout) = (former.map(Box::new), base.clone());
        let (plan, inputs) = plan_one(&args)?;
        let has_past = plan.objects.iter().any(|object| object.action != Action::Create && object.hook.is_none());
        anyhow::Ok((plan, inputs, doubt.filter(|_| has_past)))
    };
    let results: Vec<_> = program::waiting_pool()?.install(|| names.par_iter().map(plan_release).collect());

    let (mut inputs, mut parts, mut failures) = (Inputs::default(), Vec::new(), Vec::new());
    let mut doubts = Vec::new();
    for (name, result) in names.iter().zip(results) {
        match result {
            Ok((plan, own, doubt)) => {
                parts.push((name.to_string(), plan, inputs.absorb(own)));
                doubts.extend(doubt.map(|doubt| (*name, doubt)));
            }
            Err(error) => failures.push((name.to_string(), format!("{error:#}"))),
        }
    }
    let mut plan = Plan::of_releases(parts).ok_or_else(|| {
        anyhow!(failures.iter().map(|(name, error)| format!("{name}: {error}")).collect::<Vec<_>>().join("\n"))
    })?;
    let origin = inputs.add_text(&config.source);
    let place = |bytes| Some(Place { origin, spot: Spot::Bytes(bytes) });
    for (acceptance, header) in &config.accepted {
        let was_planned = |name: &str| plan.releases.iter().any(|release| release.name == name);
        let expects_use = acceptance.release.as_deref().map_or_else(|| config.names().all(was_planned), was_planned);
        plan.accept(acceptance, expects_use);
        // Only the note that it is stale belongs to no release and has no place yet.
        if let Some(stale) = plan.findings.iter_mut().find(|it| it.release.is_none() && it.place.is_none()) {
            stale.place = place(header.clone());
        }
    }
    let mut unchecked = |severity, name: &str, message: String, why: String| {
        let mut finding = Rule::NOT_CHECKED.raise(Finding::new(severity, Outcome::Unknown, message).why(why));
        finding.place = place(config.header_of(name));
        plan.findings.push(finding);
    };
    for (name, error) in &failures {
        unchecked(Severity::Error, name, format!("the release {name} could not be planned"), error.clone());
    }
    if let Some(base) = &base {
        for (name, doubt) in doubts {
            let message = format!("the release {name} is taken to have been applied as it is configured today");
            unchecked(Severity::Note, name, message, base.shown(&format!("At {}, {doubt:#}.", base.name())));
        }
        if let Some(error) = unreadable {
            let message = "the old side is planned with today's configuration".into();
            unchecked(Severity::Note, "", message, base.shown(&format!("{error:#}")));
        }
    }
    if let Some(former) = former.as_ref().filter(|_| given.release.is_none()) {
        for name in former.names().filter(|name| former.name_in(&config, name).is_none()) {
            let message = format!("the release {name} is no longer listed");
            unchecked(Severity::Note, name, message, "Its removal is not planned.".into());
        }
    }
    plan.sort_findings();
    Ok((plan, inputs, failures.into_iter().map(|(name, _)| name).collect()))
}

fn split<T>(result: Option<Result<T>>) -> (Option<T>, Option<Error>) {
    result.transpose().map_or_else(|error| (None, Some(error)), |value| (value, None))
}
