use seatrial_model::apply::Applier;
use seatrial_model::compare::{Difference, comparable, differences};
use seatrial_model::{Path, Step, Value};

use crate::forecast::{Change, shown, value_at};
use crate::report::{Action, Finding, Outcome, Severity};

use crate::rules::{Check, Rule};
use crate::views::{Indexed, scaling};
use crate::words::{field_name, lines, listed};

pub(crate) const RULE: Rule = Rule {
    name: "drift-overwritten",
    summary: "The update wipes or reverts a value that someone else set on the cluster",
    explanation: "\
A client-side patch sets every declared field back to the manifest, even to an empty placeholder, and replaces a list
that has no merge key whole. Removing a map or a list from the manifest removes what others added to it. A forced
server-side apply takes fields over in the same way. Injected CA bundles, generated keys, aggregated rules and fixes
made by hand are lost like this. The rule needs the stored objects: a live cluster, or `--state`.

Leave a field that a controller fills in out of the manifest, and copy a fix made by hand into it.",
    check: Check::Each(check),
};

fn check(forecast: &Indexed<'_>, change: &Change<'_>) -> Option<Finding> {
    if change.action != Action::Update || change.baseline.is_null() || change.baseline == change.before {
        return None;
    }
    let mut lost = differences(&comparable(&change.baseline), &comparable(&change.before), &change.schema);
    lost.retain(|drift| is_overwritten(change, drift) && !is_reported_elsewhere(forecast, change, &drift.path));
    let first = lost.first()?;
    let after = |drift: &Difference| value_at(&change.after, &drift.path);
    let verb = match () {
        _ if lost.iter().all(|drift| after(drift).is_zero() && !drift.right.is_zero()) => "wipe",
        _ if lost.iter().all(|drift| *after(drift) == drift.left) => "revert",
        _ => "overwrite",
    };
    let details = lines(lost.iter().map(|drift| {
        let [stored, result] = [&drift.right, after(drift)].map(|value| shown(change, &drift.path, value));
        format!("{} is {stored} on the cluster, and ends up {result}.", field_name(&drift.path))
    }));
    let (label, fix) = match first.path.find(change.declared()) {
        Some(value) if value.is_zero() => (
            "an empty value is sent too",
            "Leave the field out of the manifest. The update that removes it wipes it one last time.",
        ),
        found if found.is_some() || change.declares(&first.path) => {
            ("set to something else on the cluster", "Copy the cluster's value into the manifest if it should stay.")
        }
        _ if change.applier() == Applier::Flux => (
            "Flux removes what kubectl added",
            "Copy the cluster's value into the manifest, or annotate it with kustomize.toolkit.fluxcd.io/ssa: Merge.",
        ),
        _ => (
            "goes with the block that held it",
            "Keep the enclosing block in the manifest, or have the value set again afterwards.",
        ),
    };
    let fields = listed(lost.iter().map(|drift| field_name(&drift.path)));
    let message = format!("the update will {verb} {fields} in {}, which someone else set", change.id);
    Some(
        Finding::new(Severity::Warning, Outcome::Breaks, message)
            .at(change, first.path.clone())
            .label(label)
            .why(details)
            .fix(fix),
    )
}

/// `drift` has what the old manifest left on its left, and what is stored on its right.
fn is_overwritten(change: &Change<'_>, drift: &Difference) -> bool {
    let after = value_at(&change.after, &drift.path);
    // A server that does not fill in a default has not had it removed.
    let is_unfilled = drift.right.is_null() && !change.declares(&drift.path) && !change.used_to_declare(&drift.path);
    if drift.reordered
        || is_unfilled
        || change.is_allocated(drift)
        || *after == drift.right
        || is_in_removed_entry(change, &drift.path)
    {
        return false;
    }
    match (&drift.right, after) {
        (Value::List(stored), _) => {
            let mut added = stored.iter().filter(|entry| !drift.left.items().contains(entry));
            *after == drift.left || added.any(|entry| !after.items().contains(entry))
        }
        // An entry that the manifest now declares too has lost something only if a stored field is gone or differs.
        (Value::Map(_), Value::Map(_)) => {
            differences(&drift.right, after, change.schema.at(&drift.path)).iter().any(|edit| !edit.left.is_null())
        }
        _ => !change.schema.at(&drift.path).same_meaning(&drift.right, after),
    }
}

/// Whether the path lies inside a list entry, such as a container, that the new version removes on purpose.
fn is_in_removed_entry(change: &Change<'_>, path: &Path) -> bool {
    (1..path.0.len()).filter(|end| matches!(path.0[end - 1], Step::Key(_))).any(|end| {
        let entry = Path(path.0[..end].to_vec());
        change.used_to_declare(&entry) && value_at(&change.after, &entry).is_null()
    })
}

fn is_reported_elsewhere(forecast: &Indexed<'_>, change: &Change<'_>, path: &Path) -> bool {
    path.is_under("spec.replicas")
        && (scaling::contest(forecast, change).is_some() || scaling::falls_to_default(change))
}
