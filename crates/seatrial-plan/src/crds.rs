//! What the rules for CRDs share.

use seatrial_model::apply::Fate;
use seatrial_model::compare::{by_keys, one_sided_nulls};
use seatrial_model::custom::{self, Definition, Difference, Fit, defined_kind, version_of};
use seatrial_model::{Cluster, ObjectId, Path, Trail, Value};

use crate::change::{Change, value_at};
use crate::forecast::Forecast;
use crate::words::{counted, listed};

pub(crate) fn resources<'a>(cluster: &'a Cluster, crd: &'a Value) -> impl Iterator<Item = (&'a ObjectId, &'a Value)> {
    let (group, kind) = defined_kind(crd);
    cluster.of_kind(group, kind)
}

/// The resources of a CRD that the new version declares.
pub(crate) fn declared<'a>(forecast: &'a Forecast<'_>, crd: &'a Value) -> impl Iterator<Item = &'a Change<'a>> {
    let (group, kind) = defined_kind(crd);
    forecast.changes.iter().filter(move |change| change.new.is_some() && change.id.is(group, kind))
}

/// Whether this is a CRD in `crds/` that Helm leaves behind what the chart ships.
pub(crate) fn is_stale(change: &Change<'_>) -> bool {
    change.id.is_crd() && change.fate() == Some(Fate::Skipped) && change.diverges() && change.before == change.after
}

/// Notes on each custom resource what its CRD prunes, and whether that CRD is too old for it.
pub(crate) fn annotate(changes: &mut [Change<'_>], cluster: &Cluster) {
    let stale = changes.iter().filter(|change| is_stale(change));
    let shipped: Vec<_> = stale.map(|change| Definition::new(change.fresh.clone(), cluster.catalog())).collect();
    for change in changes.iter_mut().filter(|change| change.new.is_some() && change.fate() != Some(Fate::Hook)) {
        let (manifest, installed) = (change.declared(), cluster.definition(&change.id.group, &change.id.kind));
        let has_status = cluster.kind(&change.api_version, &change.id.kind).is_some_and(|kind| kind.has_status);
        let is_meant = |path: &Path| {
            let value = value_at(manifest, path);
            !(has_status && path.is_under("status"))
                && (!value.is_zero() || matches!(value, Value::Bool(_) | Value::Int(_)))
        };
        let pruned =
            installed.map(|installed| installed.pruned(manifest)).unwrap_or_default().into_iter().filter(is_meant);
        change.pruned = pruned.map(|path| by_keys(&path, manifest, &change.schema)).collect();
        if installed.is_some() || change.id.is("resource.k8s.io", "DeviceClass") {
            change.stray_nulls = one_sided_nulls(&change.after, &change.fresh, &Trail::Root);
            change.stray_nulls.retain(|path| !path.is_under("status"));
        }
        let newer = shipped.iter().find(|shipped| defined_kind(shipped.crd()) == (&change.id.group, &change.id.kind));
        change.needs_newer_crd =
            newer.is_some_and(|newer| match installed.filter(|it| it.serves(version_of(manifest))) {
                Some(installed) => {
                    let lacking = beyond(installed.fit(manifest), &newer.fit(manifest));
                    lacking.pruned.iter().any(is_meant)
                        || lacking.problems.iter().any(|it| !(has_status && it.path.is_under("status")))
                }
                None => newer.serves(version_of(manifest)),
            });
    }
}

/// The faults of one fit that another does not have.
pub(crate) fn beyond(mut fit: Fit, other: &Fit) -> Fit {
    fit.pruned.retain(|path| !other.pruned.iter().any(|known| path.starts_with(known)));
    fit.problems.retain(|problem| !other.problems.contains(problem));
    fit
}

/// The changes that mean something, the gravest first, and each once however many versions have it.
pub(crate) fn changes(old: &Value, new: &Value) -> Vec<custom::Change> {
    let mut changes = custom::compare(old, new);
    changes.retain(|change| change.difference != Difference::Described);
    let rank = |change: &custom::Change| match change.difference {
        Difference::Retyped { .. } => 0,
        _ if change.place.is_empty() => 1,
        Difference::Removed => 2,
        Difference::Tightened(_) => 3,
        _ => 4,
    };
    changes.sort_by_cached_key(|change| {
        (rank(change), !change.place.is_status(), change.to_string().len(), change.to_string())
    });
    changes.dedup_by_key(|change| change.to_string());
    changes
}

/// The first few changes as a sentence, with a count of the rest.
pub(crate) fn summary(changes: &[&custom::Change]) -> String {
    const SHOWN: usize = 2;
    let (added, others): (Vec<&custom::Change>, Vec<_>) =
        changes.iter().partition(|change| change.difference == Difference::Added && !change.place.is_empty());
    let mut parts: Vec<String> = others.iter().take(SHOWN).map(ToString::to_string).collect();
    parts.extend(match &added[..] {
        [] => None,
        [only] => Some(only.to_string()),
        [_, _] => Some(format!("{} are new", listed(added.iter().map(|change| &change.place)))),
        [first, rest @ ..] => Some(format!("{} and {} are new", first.place, counted(rest.len(), "other field"))),
    });
    parts.extend((others.len() > SHOWN).then(|| format!("and {}", counted(others.len() - SHOWN, "other change"))));
    parts.join("; ")
}
