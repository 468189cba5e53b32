//! Plans an update together with the charts that its HelmReleases and Applications deploy.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use seatrial_model::apply::Settings;
use seatrial_plan::deployed::{self, ChartReference};
use seatrial_plan::{Plan, Update};

use super::{ChartOptions, Request, Side, Values};
use crate::args::UpdateArgs;
use crate::input::Inputs;

pub fn plan(mut update: Update, inputs: &mut Inputs, args: &UpdateArgs) -> Plan {
    const BY_HAND: &str = "Plan the chart or its rendered output by itself, with this object as --synced-by.";
    let mut inner = Vec::new();
    for deployed in deployed::changed(&update) {
        let (why, fix) = match &deployed.charts {
            Err(why) => (why.clone(), BY_HAND),
            // The addresses come from the manifests, which anyone who opens a pull request can write.
            Ok(_) if !args.rendering.fetch_charts => ("Its chart was not downloaded.".into(), "Pass --fetch-charts."),
            Ok(charts) => match render(charts, &deployed.settings, &update, inputs, args) {
                Ok(rendered) => {
                    inner.push((deployed, seatrial_plan::plan(rendered)));
                    continue;
                }
                Err(error) => (format!("{error:#}"), BY_HAND),
            },
        };
        update.findings.push(deployed.unknown(&why, fix));
    }
    let mut plan = seatrial_plan::plan(update);
    inner.into_iter().for_each(|(deployed, inner)| deployed.include(inner, &mut plan));
    plan
}

fn render(
    [old, new]: &[Option<ChartReference>; 2],
    settings: &Settings,
    outer: &Update,
    inputs: &mut Inputs,
    args: &UpdateArgs,
) -> Result<Update> {
    let side = |reference: &Option<ChartReference>| {
        let Some(ChartReference { chart, repository, version, values, sets, .. }) = reference else {
            return Ok(Side::default());
        };
        let path = PathBuf::from(chart);
        let is_word = chart.starts_with(char::is_alphanumeric) && !chart.contains(['/', '.']);
        ensure!(is_word || repository.is_none(), "{chart} is no name of a chart in a repository");
        ensure!(!path.exists(), "the working folder has a {chart} of its own, which Helm would take for the chart");
        let values =
            Values { files: Vec::new(), sets: sets.clone(), piped: Some(values.to_json().into_bytes().into()) };
        let (version, repo, fetch_flags) =
            (Some(version.clone()), repository.clone(), args.rendering.pull_flag.clone());
        Ok(Side {
            paths: vec![path],
            chart: ChartOptions { version, repo, fetch_flags, values, ..ChartOptions::default() },
        })
    };
    let mut request = Request::new(side(old)?, side(new)?, settings.clone(), outer.catalog);
    (request.state, request.has_snapshot) = (outer.state.clone(), outer.has_snapshot);
    request.show_secrets = outer.show_secrets;
    request.kube_version = args.kube_version.as_ref().map(|version| version.full.clone());
    request.api_versions = args.rendering.api_versions.clone();
    let mut update = request.read(inputs)?;
    for (manifests, chart) in [(&mut update.old, old), (&mut update.new, new)] {
        manifests.retain(|manifest| !(manifest.in_crds_folder && chart.as_ref().is_some_and(|it| it.skips_crds)));
    }
    update.profiles = outer.profiles.clone();
    (update.misread, update.findings) = inputs.take_remarks();
    Ok(update)
}
