//! How the policies of a namespace take the pods of its workloads, before and after the update.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use seatrial_model::{Cluster, ObjectId, Path, PodTrial, Text, Value, object};

use crate::change::{Action, Change};
use crate::forecast::Forecast;
use crate::workload;

/// A namespace with a Pod Security level, a LimitRange or a ResourceQuota, in which the update changes something.
#[derive(Default)]
pub(crate) struct Guarded<'a> {
    /// The policies that the update creates, changes or deletes.
    pub changed: Vec<&'a ObjectId>,
    pub has_quota: bool,
    pub workloads: Vec<Tried<'a>>,
}

/// A workload. Its pod is tried on first use.
pub(crate) struct Tried<'a> {
    pub id: &'a ObjectId,
    /// Before and after; null where it does not exist.
    pub stored: [&'a Value; 2],
    /// Whether this update has it create pods.
    pub starts_pods: bool,
    /// Whether the update changes it, or a policy of its namespace.
    pub is_affected: bool,
    clusters: [&'a Cluster; 2],
    trials: [OnceCell<PodTrial>; 2],
}

impl Tried<'_> {
    pub fn before(&self) -> &PodTrial {
        if self.is_affected { self.trial(0) } else { self.after() }
    }

    pub fn after(&self) -> &PodTrial {
        self.trial(1)
    }

    fn trial(&self, side: usize) -> &PodTrial {
        self.trials[side].get_or_init(|| {
            let template = pod_template(self.id, self.stored[side]);
            template.map(|template| self.clusters[side].try_pod(&self.id.namespace, &template)).unwrap_or_default()
        })
    }
}

pub(crate) fn guarded<'a>(forecast: &'a Forecast<'_>) -> Vec<Guarded<'a>> {
    let is_written = |change: &Change<'_>| matches!(change.action, Action::Create | Action::Update | Action::Delete);
    let mut namespaces: BTreeMap<&Text, Guarded<'a>> = BTreeMap::new();
    for (namespace, id) in forecast.after.pod_policies().chain(forecast.before.pod_policies()) {
        let guarded = namespaces.entry(namespace).or_default();
        guarded.changed.extend(forecast.change(id).is_some_and(is_written).then_some(id));
        guarded.has_quota |= id.kind == "ResourceQuota";
    }
    if namespaces.is_empty() {
        return Vec::new();
    }
    let touched = forecast.changes.iter().filter(|it| is_written(it) && workload::template_field(&it.id).is_some());
    let touched: FxHashSet<_> = touched.map(|change| &change.id.namespace).collect();
    namespaces.retain(|namespace, guarded| !guarded.changed.is_empty() || touched.contains(namespace));
    for (id, after) in forecast.after.objects().filter(|(id, _)| workload::template_field(id).is_some()) {
        let Some(guarded) = namespaces.get_mut(&id.namespace) else { continue };
        if workload::is_spawned_or_done(after) || forecast.does(Action::Reject, id) {
            continue;
        }
        let (before, change) = (forecast.before.get(id).unwrap_or(&Value::Null), forecast.change(id));
        let starts_pods = change.is_some_and(|change| {
            change.action == Action::Create
                || workload::restarts(change)
                || workload::replicas(after) > workload::replicas(before)
        });
        guarded.workloads.push(Tried {
            id,
            stored: [before, after],
            starts_pods,
            is_affected: !guarded.changed.is_empty() || change.is_some_and(is_written),
            clusters: [&forecast.before, &forecast.after],
            trials: Default::default(),
        });
    }
    namespaces.into_values().collect()
}

/// With the volumes that a StatefulSet's controller adds.
fn pod_template(id: &ObjectId, object: &Value) -> Option<Value> {
    let mut template = object.at(workload::template_field(id).filter(|_| !object.is_null())?).clone();
    for claim in object["spec"]["volumeClaimTemplates"].items() {
        let name = &claim["metadata"]["name"];
        let volume = object! {"name": name.clone(), "persistentVolumeClaim": object! {"claimName": name.clone()}};
        Path::of("spec.volumes").key("name", name.clone()).put(&mut template, volume);
    }
    Some(template)
}
