use super::{Check, Rule};
use crate::change::{Action};
use crate::forecast::{Forecast};
use crate::{Finding, Outcome, Severity};
use crate::words::{listed, counted};

pub(crate) const RULE: Rule = Rule {
    name: "half-applied",
    summary: "A failed run leaves some objects updated and others not",
    explanation: "\
No applier is atomic. kubectl carries on after a refusal. Helm carries on after a refused update, stops at a refused
creation, deletes nothing, and marks the release as failed. The cluster then runs a mix of both versions.

Fix the refusals before the run. `helm upgrade --atomic` (Helm 4: `--rollback-on-failure`) rolls back afterwards, but
pods that restarted in between restart again.",
    check: Check::All(check),
};

fn check(forecast: &Forecast<'_>) -> Vec<Finding> {
    if forecast.stranded.is_none() {
        return Vec::new();
    }
    let pending = forecast.changes.iter().filter(|change| matches!(change.action, Action::Create | Action::Update | Action::Delete));
    let (blocked, made): (Vec<_>, Vec<_>) = pending.partition(|change| forecast.is_blocked(change));
    if made.is_empty() {
        return Vec::new();
    }
    let mut why = format!("It still changes {}.", listed(made.iter().map(|change| &change.id)));
    if !blocked.is_empty() {
        why += &format!(" It does not get to {}.", listed(blocked.iter().map(|change| &change.id)));
    }
    let message = format!("{} will fail with {} already changed", forecast.applier_name(), counted(made.len(), "object"));
    vec![Finding::new(Severity::Note, Outcome::Rejected, message).why(why).fix("Fix the refusals first, so that the update goes in whole.")]
}
