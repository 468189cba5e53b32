use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use seatrial_plan::{Acceptance, Plan, Rule};

use super::Verdict;
use crate::args::{OutputArgs, UpdateArgs};
use crate::cluster::{ClusterArgs, Session};
use crate::config::{self, Config};
use crate::input::Inputs;
use crate::sources::deployed;
use crate::{output, releases};

#[derive(clap::Args)]
pub struct PlanArgs {
    #[command(flatten)]
    update: UpdateArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
    /// The releases to plan without --to, and the findings to accept [default without --to: the nearest seatrial.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    helm_run: crate::args::HelmRunArgs,
    /// Against a cluster, ask the server for no dry run
    #[arg(long)]
    no_dry_run: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl PlanArgs {
    pub fn run(mut self) -> Result<Verdict> {
        self.update.helm_run = self.helm_run;
        let (plan, inputs, failed) = if self.update.to.is_empty() {
            let file = self.config.clone().or_else(config::find);
            let file = file.context("name the new version with --to, or list the releases in seatrial.toml")?;
            releases::plan(&file, &self.update, |release| self.plan(release))?
        } else {
            let accepted = self.config.as_ref().map(|file| Config::read(file, "".as_ref())).transpose()?;
            let (mut plan, inputs) = self.plan(&self.update)?;
            let is_for_it = |it: &&Acceptance| it.release.is_none() || it.release == self.update.release;
            let acceptances = accepted.iter().flat_map(|config| &config.accepted).map(|(acceptance, _)| acceptance);
            acceptances.filter(is_for_it).for_each(|it| plan.accept(it, false));
            (plan, inputs, Vec::new())
        };
        output::report(&plan, &inputs, &self.output)?;
        ensure!(failed.is_empty(), "{} could not be planned", failed.join(", "));
        if let Some(cut_off) = plan.findings.iter().find(|it| it.rule == Rule::PAST_LIMIT.name && it.accepted.is_none())
        {
            bail!("{}. {}", cut_off.message, cut_off.why);
        }
        let verdict = self.output.verdict(&plan);
        // The process ends here, and frees them faster than they would free themselves.
        std::mem::forget((plan, inputs));
        Ok(verdict)
    }

    fn plan(&self, update: &UpdateArgs) -> Result<(Plan, Inputs)> {
        if update.is_offline() {
            let (read, mut inputs) = update.read()?;
            return Ok((deployed::plan(read, &mut inputs, update), inputs));
        }
        let session = Session::open(update, &self.cluster)?;
        Ok((session.plan(!self.no_dry_run)?, session.inputs))
    }
}
