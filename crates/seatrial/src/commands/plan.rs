use anyhow::{Result, ensure};

use super::Verdict;
use crate::args::{OutputArgs, UpdateArgs};
use crate::output;

#[derive(clap::Args)]
pub struct PlanArgs {
    #[command(flatten)]
    update: UpdateArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl PlanArgs {
    pub fn run(self) -> Result<Verdict> {
        ensure!(!self.update.from.is_empty(), "name the version that was applied last with --from");
        let (update, inputs) = self.update.read()?;
        let plan = seatrial_plan::plan(update);
        output::report(&plan, &inputs, &self.output)?;
        Ok(self.output.verdict(&plan))
    }
}
