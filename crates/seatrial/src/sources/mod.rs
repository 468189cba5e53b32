//! Where manifests come from: files, charts and kustomizations.

mod args;
mod chart;
pub mod deployed;
mod git;
mod kustomize;
pub mod program;
mod rendering;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
pub use args::RenderArgs;
pub use chart::{Chart, ChartOptions, Helm, Reuse, Values};
pub use git::Base;
use seatrial_model::Catalog;
use seatrial_model::apply::{Manifest, Settings};
use seatrial_plan::{Rendering, Update};

use crate::input::{self, Inputs, Parsed, SourceFile};

/// One version of what is applied.
#[derive(Clone, Default)]
pub struct Side {
    pub paths: Vec<PathBuf>,
    pub chart: ChartOptions,
}

/// An update to read.
pub struct Request {
    pub old: Side,
    pub new: Side,
    /// Whether the old side is not the user's to mend, so that a fault in it is only noted.
    pub old_may_be_broken: bool,
    /// What is already known of the old side, such as a release that was read from a cluster.
    pub installed: Vec<Manifest>,
    pub state: Vec<Manifest>,
    pub has_snapshot: bool,
    pub settings: Settings,
    /// Whether the applier is to follow from the sources, in place of the one in `settings`.
    pub chooses_applier: bool,
    pub catalog: &'static Catalog,
    /// What charts see as the cluster's version, such as `v1.34.3`, if not the catalog's.
    pub kube_version: Option<String>,
    pub api_versions: Vec<String>,
    pub kustomize_flags: Vec<String>,
    /// Helm's flags for the user's cluster, if charts are to see that one.
    pub live: Option<Vec<OsString>>,
    pub show_secrets: bool,
}

impl Request {
    pub fn new(old: Side, new: Side, settings: Settings, catalog: &'static Catalog) -> Request {
        let (installed, state, api_versions, kustomize_flags, kube_version, live) = Default::default();
        let (old_may_be_broken, has_snapshot, chooses_applier, show_secrets) = Default::default();
        Request {
            old,
            new,
            old_may_be_broken,
            installed,
            state,
            has_snapshot,
            settings,
            chooses_applier,
            catalog,
            kube_version,
            api_versions,
            kustomize_flags,
            live,
            show_secrets,
        }
    }

    /// Reads both sides into `inputs`. It waits on threads that use rayon's global pool, so call it from outside that.
    pub fn read(mut self, inputs: &mut Inputs) -> Result<Update> {
        // Nearly every plan needs this largest of schemas, and the other cores are idle until the files are read.
        let catalog = self.catalog;
        rayon::spawn(move || drop(catalog.schema("core.v1.PodTemplateSpec")));
        Values::read_pipes([&mut self.old.chart.values, &mut self.new.chart.values])?;
        let (old_chart, new_chart) = (self.old.take_chart()?, self.new.take_chart()?);
        let has_values = [&self.old, &self.new].iter().any(|side| side.chart.values != Values::default());
        ensure!(
            old_chart.is_some() || new_chart.is_some() || !has_values,
            "values are for charts, and neither side is one: a chart's folder has a Chart.yaml"
        );
        ensure!(
            self.live.is_some() || !matches!(self.new.chart.reuse, Reuse::Values | Reuse::ValuesAndDefaults),
            "the values to reuse are on the cluster; offline, name them with --values"
        );
        let named = Some(self.settings.applier).filter(|_| !self.chooses_applier);
        let open = |source: &Option<PathBuf>, side: &Side| {
            let Some(source) = source else { return Ok(None) };
            let helm = Helm::find(named).map_err(|error| match source.exists() {
                true => error.context(source.display().to_string()),
                false => {
                    error.context(format!("{} is no file or folder, so it is taken for a chart", source.display()))
                }
            })?;
            let (chart, version) = program::both(|| Chart::open(source, &side.chart, helm), || helm.version());
            version.and(chart).map(Some)
        };
        let (old_chart, new_chart) = match old_chart {
            Some(_) => program::both(|| open(&old_chart, &self.old), || open(&new_chart, &self.new)),
            None => (Ok(None), open(&new_chart, &self.new)),
        };
        let (old_chart, mut new_chart) = (self.excuse(old_chart, inputs)?, new_chart?);
        let removed_chart = old_chart.as_ref().filter(|_| self.new.paths.is_empty());
        if let Some(chart) = new_chart.as_ref().or(removed_chart).filter(|_| self.chooses_applier) {
            self.settings.applier = chart.helm.applier()?;
            inputs.choice = Some(format!("the source is a chart and the installed Helm is {}", chart.helm.version()?));
        }

        let mut is_installed = None;
        if let Some((chart, flags)) =
            new_chart.as_mut().zip(self.live.as_ref()).filter(|_| self.settings.applier.is_helm())
        {
            is_installed = Some(chart.follow_release(&self.settings, flags, self.new.chart.reuse)?);
        }

        let (old, new) = program::both(|| self.load(&self.old), || self.load(&self.new));
        let (old, new) = Parsed::of_versions(self.excuse(old, inputs)?, new?, self.settings.applier);
        let old = self.excuse(old, inputs)?;
        let mut old = inputs.add(old);
        old.splice(..0, std::mem::take(&mut self.installed));
        let (mut new, mut rendering) = (inputs.add(new?), None);
        if old_chart.is_some() || new_chart.is_some() {
            let (installed, upgrade) =
                self.render([old_chart.as_ref(), new_chart.as_ref()], &old, is_installed, inputs)?;
            old.extend(inputs.add(installed));
            let rendered = inputs.add(upgrade.parsed);
            let volatile = upgrade.volatile.into_iter().filter_map(|(at, path)| Some((rendered.get(at)?.origin, path)));
            rendering = new_chart.is_some().then(|| Rendering { volatile: volatile.collect(), missed: upgrade.missed });
            new.extend(rendered);
        }
        inputs.chart = new_chart;
        let mut update = Update::new(old, new, self.settings, self.catalog);
        (update.state, update.rendering, update.show_secrets) = (self.state, rendering, self.show_secrets);
        update.has_snapshot = self.has_snapshot;
        Ok(update)
    }

    /// A part of the old side. The update that mends a broken one must be able to pass, and so goes without it.
    fn excuse<Part: Default>(&self, part: Result<Part>, inputs: &mut Inputs) -> Result<Part> {
        match part {
            Err(error) if self.old_may_be_broken => {
                inputs.note_unchecked(
                    "the old version cannot be built, so the new one is checked as a first install",
                    format!("{error:#}"),
                    "To check it as an update, give --base the revision that was applied last, or add --state.",
                );
                Ok(Part::default())
            }
            part => part,
        }
    }

    /// The files and kustomizations of a side.
    fn load(&self, side: &Side) -> Result<Vec<SourceFile>> {
        let mut files = Vec::new();
        for source in &side.paths {
            let (mut kustomizations, mut charts) = (Vec::from_iter(kustomize::file_of(source)), Vec::new());
            if kustomizations.is_empty() {
                // Patches and templates are no manifests, so a folder's kustomizations and charts are not read as files.
                files.extend(input::load_except(source, |folder| {
                    let (kustomization, chart) =
                        (kustomize::file_of(folder), Some(folder.join("Chart.yaml")).filter(|file| file.is_file()));
                    let is_apart = kustomization.is_some() || chart.is_some();
                    charts.extend(chart.filter(|_| kustomization.is_none()));
                    kustomizations.extend(kustomization);
                    is_apart
                })?);
                kustomizations = kustomize::outermost(kustomizations);
            }
            for file in kustomizations {
                files.extend(kustomize::build(&file, &self.kustomize_flags, self.show_secrets)?);
            }
            // It is read, and so reported as skipped.
            for chart in charts {
                files.extend(input::load(&chart)?.into_iter().map(|mut file| {
                    file.found_in_folder = true;
                    file
                }));
            }
        }
        Ok(files)
    }
}

impl Side {
    pub fn has_chart(&self) -> Result<bool> {
        Ok(self.clone().take_chart()?.is_some())
    }

    fn take_chart(&mut self) -> Result<Option<PathBuf>> {
        for path in self.paths.iter_mut().filter(|path| path.ends_with("Chart.yaml") && path.is_file()) {
            path.pop();
            if path.as_os_str().is_empty() {
                path.push(".");
            }
        }
        let mut charts = self.paths.extract_if(.., |path| chart::is_chart(path, &self.chart));
        match (charts.next(), charts.next()) {
            (Some(first), Some(second)) => bail!(
                "{} and {} are both charts, and a release has one; plan each alone, or list them in seatrial.toml",
                first.display(),
                second.display()
            ),
            (first, _) => Ok(first),
        }
    }
}
