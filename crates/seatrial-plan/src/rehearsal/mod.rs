//! Turns what a real operator was seen to do into a plan.
//!
//! The objects that the operator made, its children, have three states like any other: before and after the update in
//! one sandbox, and fresh in another. A third sandbox installs the new version once more, and whatever differs between
//! the two fresh installs is generated, not divergent.

pub(crate) mod cause;
mod children;
mod noise;
mod redact;
mod script;
pub(crate) mod study;

use seatrial_model::observed::Run;

use crate::forecast::{Forecast, unfold_dumps};
use crate::{Plan, Update, rules};
pub use script::Script;
use study::Study;

/// What the sandboxes of one rehearsal showed.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// Its stages are the old install, the update and, if there is one, the control edit.
    pub update: Run,
    /// Clean installs of the new version, each of one stage.
    pub fresh: Vec<Run>,
}

/// The outcome of a rehearsal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rehearsed {
    pub plan: Plan,
    /// If not, a finding says why, and the absence of others means nothing.
    pub is_conclusive: bool,
}

/// The plan of `update`, with what the operator did about it.
pub fn judge(mut update: Update, seen: &Observations) -> Rehearsed {
    unfold_dumps(&mut update);
    let forecast = Forecast::of(&update);
    let mut plan = Plan::of(&forecast);
    let study = Study::of(&forecast, seen);
    let mut findings = rules::check_rehearsal(&study);
    findings.iter_mut().for_each(|finding| study.redactor.finding(finding));

    let existing =
        study.children.iter().filter(|child| !(child.change.before.is_null() && child.change.after.is_null()));
    plan.children = existing.map(|child| child.planned(update.show_secrets)).collect();
    plan.findings.extend(findings);
    plan.sort_findings();
    Rehearsed { plan, is_conclusive: study.doubt.is_none() }
}
