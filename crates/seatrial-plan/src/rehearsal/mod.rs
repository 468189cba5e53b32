//! Turns what a real operator was seen to do into a plan.
//!
//! The objects that the operator made, its children, have three states like any other: before and after the update in
//! one sandbox, and fresh in another. A third sandbox installs the new version once more, and whatever differs between
//! the two fresh installs is generated, not divergent.

pub(crate) mod cause;
mod children;
mod draft;
mod noise;
mod profiles;
mod script;
pub(crate) mod study;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use seatrial_model::apply::Manifest;
use seatrial_model::observed::Run;
use seatrial_model::{ObjectId, Value};

use crate::forecast::{Forecast, unfold_dumps};
use crate::profile::Rehearsal;
use crate::{Plan, Redactor, Update, rules};
pub use script::Script;
use study::Study;

/// What the user says of a rehearsal, beyond the update.
#[derive(Debug, Default)]
pub struct Setup {
    /// The new version with the control edit, whole or in part; empty to use a profile's.
    pub control: Vec<Manifest>,
    /// Nudges that add to those of the profiles.
    pub nudges: Option<Rehearsal>,
    /// Whether another operator takes over with the update.
    pub is_upgrade: bool,
}

impl Setup {
    /// Hides every Secret value given or seen. The server quotes them, and an operator copies them into its log, its
    /// requests and other objects.
    pub fn redactor(&self, update: &Update, seen: &Observations) -> Redactor {
        if update.show_secrets {
            return Redactor::default();
        }
        let files = [&update.old, &update.new, &update.state, &self.control];
        let given = || files.into_iter().flatten().map(|manifest| &manifest.object);
        let mut redactor = Redactor::of(given());
        seen.fresh.iter().chain([&seen.update]).flat_map(|run| &run.secrets).for_each(|stored| redactor.know(stored));
        let is_open = |id: ObjectId| !crate::is_secret(&id) && !id.is_crd();
        redactor.spare(&given().filter(|object| is_open(ObjectId::of(object))).map(Value::to_json).collect::<String>());
        redactor
    }

    /// The `rehearsal` section of each profile that covers one of the resources, and then the user's own.
    fn sections<'a>(&'a self, forecast: &Forecast<'a>) -> Vec<&'a Rehearsal> {
        let covering =
            forecast.after.objects().filter_map(|(id, _)| forecast.update.profiles.of_kind(&id.group, &id.kind));
        let by_name: BTreeMap<_, _> = covering.map(|profile| (&profile.name, &profile.rehearsal)).collect();
        by_name.into_values().chain(&self.nudges).collect()
    }
}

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
    /// A profile of what was seen, if the rehearsal is conclusive and saw something.
    pub profile: Option<String>,
}

/// The plan of `update`, with what the operator did about it.
pub fn judge(mut update: Update, setup: &Setup, seen: &Observations) -> Rehearsed {
    unfold_dumps(&mut update);
    let forecast = Forecast::of(&update);
    let mut plan = Plan::of(&forecast);
    let study = Study::of(&forecast, setup, seen);
    let mut findings = rules::check_rehearsal(&study);
    findings.iter_mut().for_each(|finding| finding.why = study.redactor.text(&finding.why));
    let is_conclusive = study.doubt.is_none();
    let profile = draft::profile(&study, &findings).filter(|_| is_conclusive);
    profiles::reconcile(&study, &mut plan.findings, &mut findings);

    let existing =
        study.children.iter().filter(|child| !(child.change.before.is_null() && child.change.after.is_null()));
    plan.children = existing.map(|child| child.planned(update.show_secrets)).collect();
    plan.findings.extend(findings);
    // It was worked out from the profiles' claims, which the rehearsal may have overruled.
    plan.route = None;
    plan.sort_findings();
    Rehearsed { plan, is_conclusive, profile }
}
