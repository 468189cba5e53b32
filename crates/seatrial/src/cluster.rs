//! What the commands that use a cluster share.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use seatrial_cluster::client::Client;
use seatrial_cluster::live::{self, DryRuns, Snapshot, Unsaid};
use seatrial_model::apply::Manifest;
use seatrial_plan::{Plan, Update};

use crate::args::{UpdateArgs, parse_version};
use crate::input::Inputs;
use crate::sources::Side;

/// Which cluster.
#[derive(clap::Args, Clone)]
pub struct ClusterArgs {
    /// The kubeconfig file [default: $KUBECONFIG, else ~/.kube/config]
    #[arg(long, value_name = "PATH")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context [default: its current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
}

impl ClusterArgs {
    fn helm_flags(&self) -> Vec<OsString> {
        let kubeconfig = self.kubeconfig.iter().flat_map(|path| ["--kubeconfig".into(), path.into()]);
        kubeconfig.chain(self.context.iter().map(|name| format!("--kube-context={name}").into())).collect()
    }
}

/// The inputs, read once, and the cluster that they are for.
pub struct Session {
    pub client: Client,
    /// As the inputs give it, with nothing of the cluster.
    pub update: Update,
    pub inputs: Inputs,
    pub unsaid: Unsaid,
}

impl Session {
    pub fn open(args: &UpdateArgs, cluster: &ClusterArgs) -> Result<Session> {
        let client = Client::connect(cluster.kubeconfig.as_deref(), cluster.context.as_deref())?;
        let mut unsaid = Unsaid {
            applier: args.chooses_applier(),
            release: args.release.is_none() && args.synced_by.is_none(),
            namespace: args.namespace.is_none() && args.synced_by.is_none(),
        };
        let mut args = args.clone();
        if unsaid.namespace {
            args.namespace = Some(client.default_namespace().into());
        }
        if args.kube_version.is_none() {
            let version = client.version()?;
            let parsed = parse_version(&version).ok();
            args.kube_version =
                Some(parsed.with_context(|| format!("{} is no Kubernetes: {version}", client.server()))?);
        }
        args.live = Some(cluster.helm_flags());
        let [_, chart] = args.rendering.charts();
        if (Side { paths: args.to.clone(), chart }).has_chart()? && args.with.is_none_or(|applier| applier.is_helm()) {
            // A chart is rendered for its release, so the objects cannot say afterwards which one that is.
            let installed = live::released(&client, &args.settings())?;
            ensure!(
                !unsaid.release || installed.as_ref().is_some_and(|manifests| !manifests.is_empty()),
                "name the chart's release with --release; `helm list` shows those that exist"
            );
            // With the record out of sight, an upgrade is likelier than a first install.
            args.installed = installed.unwrap_or_else(|| vec![Manifest::default()]);
            unsaid = Unsaid::default();
        }
        let (mut update, inputs) = args.read()?;
        update.old.retain(|manifest| manifest.object.has("kind"));
        Ok(Session { client, update, inputs, unsaid })
    }

    /// The update with what the cluster holds now.
    pub fn read(&self) -> Result<(Update, Snapshot)> {
        let mut update = self.update.clone();
        let snapshot = live::read(&self.client, &mut update, self.unsaid)?;
        Ok((update, snapshot))
    }

    pub fn plan(&self, dry_run: bool) -> Result<Plan> {
        let (update, _) = self.read()?;
        let server = DryRuns::new(&self.client, &update.settings);
        Ok(seatrial_plan::live::plan(update, dry_run.then_some(&server)))
    }

    /// Takes the new side from the release's record. Helm renders a chart again when it applies it, with other random
    /// values, the real revision, and what `lookup` finds then.
    pub fn follow_release(&mut self) -> Result<()> {
        if let Some(released) = live::released(&self.client, &self.update.settings)? {
            self.update.new.retain(|manifest| manifest.in_crds_folder);
            self.update.new.extend(released);
            self.update.rendering = None;
        }
        Ok(())
    }

    /// With `running`, controllers and operators must have caught up as well.
    pub fn verify(&self, running: bool) -> Result<Plan> {
        let (update, _) = self.read()?;
        let server = DryRuns::new(&self.client, &update.settings);
        Ok(seatrial_plan::live::verify(update, &server, running))
    }
}
