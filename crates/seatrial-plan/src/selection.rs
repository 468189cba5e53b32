//! Which pods a label selector finds, before and after the update.

use rustc_hash::FxHashMap;
use seatrial_model::{Cluster, ObjectId, Text, Value, object, selects};

use crate::change::{Action, Change};
use crate::forecast::Forecast;
use crate::{references, workload};

/// Labels that controllers put on pods, and that no template shows.
const ADDED_AT_RUN_TIME: &[&str] = &[
    "statefulset.kubernetes.io/pod-name",
    "apps.kubernetes.io/pod-index",
    "controller-revision-hash",
    "pod-template-hash",
    "rollouts-pod-template-hash",
];

/// An object that runs pods.
pub(crate) struct Workload {
    pub id: ObjectId,
    pub object: Value,
    pub labels: Value,
}

/// The workloads of one cluster, by the labels of their pods.
#[derive(Default)]
pub(crate) struct Pods {
    workloads: Vec<Workload>,
    by_namespace: FxHashMap<Text, Vec<usize>>,
    by_label: FxHashMap<(Text, Text, Value), Vec<usize>>,
}

impl Pods {
    pub fn of(cluster: &Cluster) -> Pods {
        let mut pods = Pods::default();
        for (id, object) in cluster.objects() {
            // A custom resource with a pod template, such as a Rollout, may take over from a Deployment.
            let custom = || object.at("spec.template.spec").has("containers").then_some("spec.template");
            let Some(template) = workload::template_field(id).or_else(custom) else { continue };
            if workload::is_spawned_or_done(object) {
                continue;
            }
            let (position, labels) = (pods.workloads.len(), object.at(template)["metadata"]["labels"].clone());
            pods.by_namespace.entry(id.namespace.clone()).or_default().push(position);
            for (key, value) in labels.entries() {
                pods.by_label.entry((id.namespace.clone(), key.clone(), value.clone())).or_default().push(position);
            }
            pods.workloads.push(Workload { id: id.clone(), object: object.clone(), labels });
        }
        pods
    }

    /// The workloads whose pods a label selector finds. A null selector finds none.
    pub fn selected(&self, namespace: &Text, selector: &Value) -> Vec<&Workload> {
        if selector.is_null() {
            return Vec::new();
        }
        let mut selector = selector.clone();
        for key in ADDED_AT_RUN_TIME {
            if selector["matchLabels"].has(key) {
                selector.entry("matchLabels").remove(key);
            }
        }
        let having = |key: &str, value: &Value| {
            self.by_label.get(&(namespace.clone(), key.into(), value.clone())).map_or(&[][..], Vec::as_slice)
        };
        let by_labels = selector["matchLabels"].entries().map(|(key, value)| having(key, value));
        let mut candidates = by_labels.min_by_key(|found| found.len()).map(<[usize]>::to_vec).unwrap_or_else(|| {
            match selector["matchExpressions"].items().iter().find(|term| term["operator"].text() == "In") {
                Some(term) => {
                    term["values"].items().iter().flat_map(|value| having(term["key"].text(), value)).copied().collect()
                }
                None => self.by_namespace.get(namespace).cloned().unwrap_or_default(),
            }
        });
        candidates.sort_unstable();
        candidates.dedup();
        candidates
            .iter()
            .map(|position| &self.workloads[*position])
            .filter(|pods| selects(&selector, &pods.labels))
            .collect()
    }

    /// The workloads that a Service, a budget or a network policy applies to.
    pub fn selected_by(&self, id: &ObjectId, object: &Value) -> Vec<&Workload> {
        self.selected(&id.namespace, &selector(id, object))
    }
}

pub(crate) struct Selection {
    pub before: Pods,
    pub after: Pods,
}

impl Selection {
    pub fn of(forecast: &Forecast<'_>) -> Selection {
        Selection { before: Pods::of(&forecast.before), after: Pods::of(&forecast.after) }
    }
}

pub(crate) const SERVICE: (&str, &str) = ("", "Service");
pub(crate) const BUDGET: (&str, &str) = ("policy", "PodDisruptionBudget");
pub(crate) const POLICY: (&str, &str) = ("networking.k8s.io", "NetworkPolicy");

/// The objects of one of those kinds that are still wanted after the update.
pub(crate) fn selecting<'a>(
    forecast: &'a Forecast<'_>,
    (group, kind): (&'static str, &'static str),
) -> impl Iterator<Item = (&'a ObjectId, &'a Value)> {
    forecast.after.of_kind(group, kind).filter(|(id, object)| references::is_wanted(forecast, id, object))
}

pub(crate) fn selector_field(id: &ObjectId) -> &'static str {
    if id.kind == POLICY.1 { "spec.podSelector" } else { "spec.selector" }
}

/// An object's selector as a label selector, or null if it has none.
pub(crate) fn selector(id: &ObjectId, object: &Value) -> Value {
    let written = object.at(selector_field(id));
    match &*id.kind {
        "Service" if written.is_zero() || object["spec"]["type"].text() == "ExternalName" => Value::Null,
        "Service" => object! {"matchLabels": written.clone()},
        "NetworkPolicy" if written.is_null() && !object.is_null() => object! {},
        _ => written.clone(),
    }
}

/// Whether a change can alter which pods are selected, how many there are, or their ports.
pub(crate) fn is_affected_by(change: &Change<'_>) -> bool {
    let selects_pods = [SERVICE, BUDGET, POLICY].iter().any(|(group, kind)| change.id.is(group, kind));
    let concerns_pods = || selects_pods || workload::template_field(&change.id).is_some();
    match change.action {
        Action::Unchanged => false,
        Action::Update if selects_pods => change.edits.iter().any(|edit| edit.path.is_under("spec")),
        Action::Update => change.is_rewired() && (concerns_pods() || change.id.group == "autoscaling"),
        _ => concerns_pods(),
    }
}
