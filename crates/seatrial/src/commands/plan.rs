use anyhow::Result;

use super::Verdict;
use crate::args::{OutputArgs, UpdateArgs};
use crate::cluster::{ClusterArgs, Session};
use crate::output;

#[derive(clap::Args)]
pub struct PlanArgs {
    #[command(flatten)]
    update: UpdateArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
    /// Against a cluster, ask the server for no dry run
    #[arg(long)]
    no_dry_run: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl PlanArgs {
    pub fn run(self) -> Result<Verdict> {
        let (plan, inputs) = if self.update.from.is_empty() {
            let session = Session::open(&self.update, &self.cluster)?;
            (session.plan(!self.no_dry_run)?, session.inputs)
        } else {
            let (update, inputs) = self.update.read()?;
            (seatrial_plan::plan(update), inputs)
        };
        output::report(&plan, &inputs, &self.output)?;
        Ok(self.output.verdict(&plan))
    }
}
