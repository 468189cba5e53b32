//! The flags that commands share.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use seatrial_model::Catalog;
use seatrial_model::apply::{Applier, Settings};
use seatrial_plan::{Finding, Outcome, Plan, Rule, Severity, Update};

use crate::commands::Verdict;
use crate::input::{Inputs, ProfileArgs};

/// What to update, and how.
#[derive(Args, Clone)]
pub struct UpdateArgs {
    /// What was applied last: a file, a folder or `-`; repeatable
    #[arg(long, value_name = "OLD")]
    pub from: Vec<PathBuf>,
    /// What is to be applied; repeatable
    #[arg(long, short = 'f', value_name = "NEW", required = true)]
    pub to: Vec<PathBuf>,
    /// What the cluster holds: manifests, or a dump by `kubectl get -o yaml --show-managed-fields`; repeatable
    #[arg(long, value_name = "PATH")]
    pub state: Vec<PathBuf>,
    /// The program that applies the update [default: kubectl]
    #[arg(long, value_name = "APPLIER", value_parser = applier_parser())]
    pub with: Option<Applier>,
    /// The Kubernetes version, such as 1.34 or v1.34.3 [default: the newest that is modelled]
    #[arg(long, value_name = "VERSION", value_parser = parse_minor)]
    pub kube_version: Option<u32>,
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
    #[arg(long, value_name = "FILE", value_parser = |file: &str| crate::input::synced_by(file).map_err(|error| format!("{error:#}")))]
    pub synced_by: Option<Settings>,
    #[command(flatten)]
    pub profiles: ProfileArgs,
    /// The version of an operator that the inputs do not show, by its profile's name; repeatable
    #[arg(long, value_name = "NAME=VERSION")]
    pub operator_version: Vec<String>,
    /// Print Secret values
    #[arg(long)]
    pub show_secrets: bool,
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

fn applier_parser() -> impl TypedValueParser<Value = Applier> {
    PossibleValuesParser::new(Applier::ALL.iter().map(|applier| applier.name()))
        .map(|name| Applier::ALL.iter().copied().find(|applier| applier.name() == name).unwrap_or_default())
}

fn parse_minor(version: &str) -> Result<u32, &'static str> {
    let rest = version.strip_prefix('v').unwrap_or(version).strip_prefix("1.");
    rest.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok())
        .ok_or("expected a version such as 1.34 or v1.34.3")
}

impl UpdateArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = self.synced_by.clone().unwrap_or_else(|| Settings::new(self.with.unwrap_or_default()));
        // A HelmRelease does not say which Helm its controller is built with.
        settings.applier =
            self.with.filter(|with| with.is_helm() && settings.applier.is_helm()).unwrap_or(settings.applier);
        settings.namespace = self.namespace.as_deref().map_or(settings.namespace, Into::into);
        settings.release = self.release.as_deref().map_or(settings.release, Into::into);
        settings.field_manager = self.field_manager.as_deref().map(Into::into);
        (settings.force_conflicts, settings.prune) = (self.force_conflicts, self.prune || settings.prune);
        settings
    }

    /// Reads the sources. The inputs are what findings point into.
    pub fn read(&self) -> Result<(Update, Inputs)> {
        let (mut inputs, settings) = (Inputs::default(), self.settings());
        let [old, new, state] = inputs.read([&self.from, &self.to, &self.state], settings.applier)?;
        if new.is_empty() && !settings.applier.is_helm() && !settings.applier.is_controller() {
            let names: Vec<_> = self.to.iter().map(|path| path.display().to_string()).collect();
            bail!("{}: there is no object to apply", names.join(", "));
        }
        let catalog = self.kube_version.map_or_else(Catalog::newest, Catalog::nearest);
        let mut update = Update::new(old, new, settings, catalog);
        (update.state, update.show_secrets) = (state, self.show_secrets);
        update.profiles = self.profiles.read(&self.operator_version)?;
        (update.misread, update.findings) = inputs.take_remarks();
        update.findings.extend(self.kube_version.and_then(|asked| other_version(asked, catalog)));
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
        if plan.findings.iter().any(fails) { Verdict::Failed } else { Verdict::Passed }
    }
}
