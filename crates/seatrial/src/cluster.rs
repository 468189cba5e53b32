//! What the commands that use a cluster share.

use std::path::PathBuf;

use anyhow::Result;
use seatrial_cluster::client::Client;
use seatrial_cluster::live::{self, DryRuns, Snapshot, Unsaid};
use seatrial_plan::{Plan, Update};

use crate::args::{UpdateArgs, parse_version};
use crate::input::Inputs;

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
        let unsaid = Unsaid {
            applier: args.with.is_none() && args.synced_by.is_none(),
            release: args.release.is_none() && args.synced_by.is_none(),
            namespace: args.namespace.is_none() && args.synced_by.is_none(),
        };
        let mut args = args.clone();
        if unsaid.namespace {
            args.namespace = Some(client.default_namespace().into());
        }
        if args.kube_version.is_none() {
            args.kube_version = parse_version(&format!("1.{}", live::minor(&client)?)).ok();
        }
        let flags = [
            ("--kubeconfig", cluster.kubeconfig.clone().map(Into::into)),
            ("--kube-context", cluster.context.clone().map(Into::into)),
        ];
        args.live = Some(flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect());
        let (update, inputs) = args.read()?;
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

    /// With `running`, controllers and operators must have caught up as well.
    pub fn verify(&self, running: bool) -> Result<Plan> {
        let (update, _) = self.read()?;
        let server = DryRuns::new(&self.client, &update.settings);
        Ok(seatrial_plan::live::verify(update, &server, running))
    }
}
