use std::cell::LazyCell;

use seatrial_model::{ObjectId, Value};

use crate::forecast::Change;
use crate::profile::Effect;
use crate::report::{Action, Finding, Outcome, Severity};
use crate::rules::{Check, Rule};
use crate::views::Indexed;
use crate::views::rights::Rights;
use crate::words::{is_plural_of, listed};

pub(crate) const RULE: Rule = Rule {
    name: "operator-unknown",
    summary: "What an operator will do with an update is not known",
    explanation: "\
An operator's behaviour is not in its CRD. No profile covers this kind, these fields or this version, the outcome
depends on something that the inputs do not show, or an operator is upgraded and no profile says what that does to its
resources. A workload counts as an operator if its account may watch and write a custom resource.

`seatrial rehearse` finds out by running the operator. A profile of your own, passed with `--profile`, keeps the answer.",
    check: Check::All(check),
};

fn check(forecast: &Indexed<'_>) -> Vec<Finding> {
    let rights = LazyCell::new(|| Rights::of(&forecast.after));
    let workloads =
        ["Deployment", "StatefulSet", "DaemonSet"].into_iter().flat_map(|kind| forecast.changes_of("apps", kind));
    let upgrades = workloads.filter(|it| it.action == Action::Update).filter_map(|it| upgraded(forecast, it, &rights));
    forecast.operators().findings(&[Effect::Unknown]).into_iter().chain(upgrades).collect()
}

/// The resources of an operator with a new image, as far as no profile speaks of its upgrades.
fn upgraded<'a>(
    forecast: &Indexed<'_>,
    workload: &Change<'_>,
    rights: &LazyCell<Rights<'a>, impl FnOnce() -> Rights<'a>>,
) -> Option<Finding> {
    let [old, new] = [&workload.before, &workload.after].map(|it| it.at("spec.template.spec"));
    let has_new_image = |own: &&Value| {
        old["containers"].items().iter().any(|it| it["name"] == own["name"] && it["image"] != own["image"])
    };
    let container = new["containers"].items().iter().find(has_new_image)?;
    let account = new["serviceAccountName"].as_str().unwrap_or("default");
    let granted = rights.managed_by(&ObjectId::new("", "ServiceAccount", &workload.id.namespace, account));
    let profiles = workload.update.profiles.run_by(&workload.after);
    let profiled = || profiles.iter().flat_map(|it| &it.resources);
    let mut groups = Vec::from_iter(granted.iter().map(|(group, _)| *group).chain(profiled().map(|it| &*it.group)));
    groups.sort_unstable();
    groups.dedup();
    // Most workloads are no operators, and must not cost a pass over every object each.
    if groups.is_empty() {
        return None;
    }
    let is_managed = |id: &&ObjectId| match profiled().find(|it| it.covers(&id.group, &id.kind)) {
        Some(resource) => resource.upgrades.is_empty(),
        None => granted
            .iter()
            .any(|(group, plural)| id.group == *group && (*plural == "*" || is_plural_of(plural, &id.kind))),
    };
    let resources =
        Vec::from_iter(forecast.after.objects().map(|(id, _)| id).filter(|id| id.is_custom()).filter(is_managed));
    let (what, fix) = match resources.is_empty() {
        // Its profile asks for them.
        true if profiled().any(|it| !it.upgrades.is_empty()) => return None,
        true => (
            format!("its resources in {}", listed(groups)),
            "None of them is among the inputs: plan against the cluster, or pass them with --state.",
        ),
        false => (listed(resources), "Read its upgrade notes, or find out with `seatrial rehearse`."),
    };
    let message = format!("{} gets a new image, and what that does to {what} is not known", workload.id);
    let finding = Finding::new(Severity::Note, Outcome::Unknown, message).at(
        workload,
        seatrial_model::Path::of("spec.template.spec.containers").key("name", container["name"].clone()).field("image"),
    );
    Some(finding.why("A new operator may restart, re-create or refuse resources that did not change.").fix(fix))
}
