//! The flags that commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use seatrial_model::Catalog;
use seatrial_model::apply::{Applier, Manifest, Settings};
use seatrial_plan::{Finding, Outcome, Plan, Rule, Severity, Update};

use crate::commands::Verdict;
use crate::input::{self, Inputs, ProfileArgs, SyncedBy};
use crate::sources::{Base, RenderArgs, Request, Side};

/// What to update, and how.
#[derive(Args, Clone)]
pub struct UpdateArgs {
    /// What was applied last: a file, a folder, `-`, a chart or a kustomization; repeatable
    #[arg(long, value_name = "OLD")]
    pub from: Vec<PathBuf>,
    /// What is to be applied; repeatable
    #[arg(long, short = 'f', value_name = "NEW")]
    pub to: Vec<PathBuf>,
    /// Take the old side from git: the same paths, or those of --from, where HEAD left this revision
    #[arg(long, value_name = "REVISION")]
    pub base: Option<String>,
    /// What the cluster holds: manifests, or a dump by `kubectl get -o yaml --show-managed-fields`; repeatable
    #[arg(long, value_name = "PATH")]
    pub state: Vec<PathBuf>,
    /// The program that applies the update [default: the installed Helm for a chart, else kubectl]
    #[arg(long, value_name = "APPLIER", value_parser = applier_parser())]
    pub with: Option<Applier>,
    /// The Kubernetes version, such as 1.34 or v1.34.3 [default: the newest that is modelled]
    #[arg(long, value_name = "VERSION", value_parser = parse_version)]
    pub kube_version: Option<KubeVersion>,
    /// The namespace of objects that name none [default: default]
    #[arg(long, short = 'n')]
    pub namespace: Option<String>,
    /// The Helm release's name [default: release-name]
    #[arg(long, value_name = "NAME")]
    pub release: Option<String>,
    /// Take fields from other managers, as the flag of server-side apply does
    #[arg(long)]
    pub force_conflicts: bool,
    /// The name under which kubectl applies server-side [default: kubectl]
    #[arg(long, value_name = "NAME")]
    pub field_manager: Option<String>,
    /// Let kubectl, Argo CD or Flux delete what is no longer declared
    #[arg(long)]
    pub prune: bool,
    /// The Argo CD Application, Flux Kustomization or HelmRelease whose options apply the update
    #[arg(long, value_name = "FILE", value_parser = |file: &str| input::synced_by(file.into()).map_err(|error| format!("{error:#}")))]
    pub synced_by: Option<SyncedBy>,
    #[command(flatten)]
    pub profiles: ProfileArgs,
    /// The version of an operator that the inputs do not show, by its profile's name; repeatable
    #[arg(long, value_name = "NAME=VERSION")]
    pub operator_version: Vec<String>,
    /// Print Secret values
    #[arg(long)]
    pub show_secrets: bool,
    #[command(flatten)]
    pub rendering: RenderArgs,
    #[arg(skip)]
    pub helm_run: HelmRunArgs,
    /// The release as the configuration had it at `base`.
    #[arg(skip)]
    pub former: Option<Box<UpdateArgs>>,
    /// The files of `base`, where several releases share them.
    #[arg(skip)]
    pub checkout: Option<Arc<Base>>,
    /// Helm's flags for the user's cluster, if charts are to see that one.
    #[arg(skip)]
    pub live: Option<Vec<OsString>>,
    /// The release on that cluster, which makes a chart render as an upgrade.
    #[arg(skip)]
    pub installed: Vec<Manifest>,
}

/// Flags of `helm upgrade` that a plan follows.
#[derive(Args, Clone, Copy, Default)]
pub struct HelmRunArgs {
    /// Plan as for Helm's --no-hooks
    #[arg(long)]
    pub no_hooks: bool,
    /// Plan as for Helm's --create-namespace, or Argo CD's CreateNamespace=true
    #[arg(long)]
    pub create_namespace: bool,
    /// Plan as for Helm's --take-ownership
    #[arg(long)]
    pub take_ownership: bool,
    /// Plan as for Helm's --force-replace, which is --force in Helm 3
    #[arg(long, alias = "force")]
    pub force_replace: bool,
}

#[derive(Clone)]
pub struct KubeVersion {
    pub minor: u32,
    /// As a server states it: `v1.34.3`.
    pub full: String,
}

/// How to report.
#[derive(Args, Clone)]
pub struct OutputArgs {
    /// The form of the report
    #[arg(long, short = 'o', value_name = "FORMAT", default_value = "text")]
    pub output: Format,
    /// The least severity that makes the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    pub fail_on: FailOn,
    /// List every note and every changed field, folding none
    #[arg(long, short = 'v')]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For programs; `seatrial generate json-schema` describes it
    Json,
    /// For a pull request comment
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

/// As kubectl and Helm write it: `90s`, `1.5s`, `1h30m`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().map(Duration::from_secs).ok().or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|duration| *duration <= Duration::from_hours(24))
        .ok_or("expected a time such as 90s or 10m, of at most a day")
}

fn applier_parser() -> impl TypedValueParser<Value = Applier> {
    PossibleValuesParser::new(Applier::ALL.iter().map(|applier| applier.name()))
        .map(|name| Applier::ALL.iter().copied().find(|applier| applier.name() == name).unwrap_or_default())
}

pub fn parse_version(version: &str) -> Result<KubeVersion, &'static str> {
    let rest = version.strip_prefix('v').unwrap_or(version).strip_prefix("1.").unwrap_or_default();
    let (minor, tail) = rest.split_at(rest.find(['.', '-', '+']).unwrap_or(rest.len()));
    let minor = minor.parse().map_err(|_| "expected a version such as 1.34 or v1.34.3")?;
    Ok(KubeVersion { minor, full: format!("v1.{minor}{}", if tail.starts_with('.') { tail } else { ".0" }) })
}

impl UpdateArgs {
    pub fn settings(&self) -> Settings {
        let synced = self.synced_by.as_ref().map(|it| it.settings.clone());
        let mut settings = synced.unwrap_or_else(|| Settings::new(self.with.unwrap_or_default()));
        // A HelmRelease does not say which Helm its controller is built with.
        settings.applier =
            self.with.filter(|with| with.is_helm() && settings.applier.is_helm()).unwrap_or(settings.applier);
        settings.namespace = self.namespace.as_deref().map_or(settings.namespace, Into::into);
        settings.release = self.release.as_deref().map_or(settings.release, Into::into);
        settings.field_manager = self.field_manager.as_deref().map(Into::into);
        (settings.force_conflicts, settings.prune) = (self.force_conflicts, self.prune || settings.prune);
        settings.creates_namespace |= self.helm_run.create_namespace;
        settings
    }

    /// Whether the applier is to follow from the sources.
    pub fn chooses_applier(&self) -> bool {
        self.with.is_none() && self.synced_by.is_none()
    }

    /// Whether the old side is named, so that no cluster is needed.
    pub fn is_offline(&self) -> bool {
        !self.from.is_empty() || self.base.is_some()
    }

    /// What to read, with `--state` read already.
    fn request(&self, inputs: &mut Inputs, base: Option<&Base>) -> Result<Request> {
        input::check_pipes([&self.from, &self.to, &self.state].into_iter().flatten())?;
        let [old, new] = self.rendering.charts();
        let (old, new) = (Side { paths: self.from.clone(), chart: old }, Side { paths: self.to.clone(), chart: new });
        let catalog = self.kube_version.as_ref().map_or_else(Catalog::newest, |asked| Catalog::nearest(asked.minor));
        let mut request = Request::new(old, new, self.settings(), catalog);
        if let Some(base) = base {
            crate::past::look_back(self, base, &mut request, inputs)?;
        }
        (request.state, request.has_snapshot) = inputs.read_state(&self.state, request.settings.applier)?;
        request.kube_version = self.kube_version.as_ref().map(|asked| asked.full.clone());
        request.api_versions = self.rendering.api_versions.clone();
        request.kustomize_flags = self.rendering.kustomize_flag.clone();
        (request.chooses_applier, request.show_secrets) = (self.chooses_applier(), self.show_secrets);
        (request.live, request.installed) = (self.live.clone(), self.installed.clone());
        Ok(request)
    }

    /// Reads the sources. The inputs are what findings point into.
    pub fn read(&self) -> Result<(Update, Inputs)> {
        let mut inputs = Inputs::default();
        ensure!(!self.to.is_empty(), "name the new version with --to");
        let base = match (&self.checkout, &self.base, self.to.first()) {
            (None, Some(revision), Some(near)) => Some(Arc::new(Base::find(revision, near)?)),
            (shared, ..) => shared.clone(),
        };
        let shown = |text: &str| base.as_ref().map_or_else(|| text.into(), |base| base.shown(text));
        let read = self.request(&mut inputs, base.as_deref()).and_then(|request| request.read(&mut inputs));
        let mut update = read.map_err(|error| anyhow!(shown(&format!("{error:#}"))))?;
        inputs.rename(shown);
        update.crd_files = inputs.crd_files(&update.new);
        update.skips_hooks = self.helm_run.no_hooks;
        update.settings.add_helm_flags(self.helm_run.take_ownership, self.helm_run.force_replace);
        let is_removal = base.is_some() && !update.old.is_empty();
        let applier = update.settings.applier;
        if update.new.is_empty() && !is_removal && !applier.is_helm() && !applier.is_controller() {
            let names: Vec<_> = self.to.iter().map(|path| path.display().to_string()).collect();
            bail!("{}: there is no object to apply", names.join(", "));
        }
        update.profiles = self.profiles.read(&self.operator_version)?;
        (update.misread, update.findings) = inputs.take_remarks();
        update.findings.extend(self.kube_version.as_ref().and_then(|asked| other_version(asked.minor, update.catalog)));
        Ok((update, inputs))
    }
}

/// A note, if the cluster's minor is not the one that is modelled.
pub fn other_version(asked: u32, catalog: &Catalog) -> Option<Finding> {
    let used = Some(catalog.minor()).filter(|used| *used != asked)?;
    let finding = Finding::new(
        Severity::Note,
        Outcome::Unknown,
        format!("Kubernetes 1.{asked} is not modelled, so this plan is for 1.{used}"),
    )
    .why("Fields, defaults and API versions that differ between the two are judged as in the modelled one.")
    .fix("Confirm a refusal of a new field or kind with a server dry run.");
    Some(Rule::NOT_CHECKED.raise(finding))
}

impl OutputArgs {
    pub fn verdict(&self, plan: &Plan) -> Verdict {
        let fails = |finding: &Finding| match self.fail_on {
            FailOn::Error => finding.severity == Severity::Error,
            FailOn::Warning => finding.severity != Severity::Note,
            FailOn::Never => false,
        };
        if plan.findings.iter().filter(|finding| finding.accepted.is_none()).any(fails) {
            Verdict::Failed
        } else {
            Verdict::Passed
        }
    }
}
