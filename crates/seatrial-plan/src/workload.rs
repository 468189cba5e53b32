//! Objects that run pods.

use seatrial_model::compare::Difference;
use seatrial_model::{ObjectId, Path, Value, percent, split_api_version};

use crate::change::{Action, Change};

/// Where an object keeps its pods' `metadata` and `spec`, as dotted fields; empty for a Pod itself.
pub(crate) fn template_field(id: &ObjectId) -> Option<&'static str> {
    match (&*id.group, &*id.kind) {
        ("apps", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet")
        | ("batch", "Job")
        | ("", "ReplicationController") => Some("spec.template"),
        ("batch", "CronJob") => Some("spec.jobTemplate.spec.template"),
        ("", "Pod") => Some(""),
        _ => None,
    }
}

/// Each init container and container of an object, with its path.
pub(crate) fn containers<'a>(id: &ObjectId, object: &'a Value) -> impl Iterator<Item = (Path, &'a Value)> + use<'a> {
    template_field(id).into_iter().flat_map(move |template| {
        ["initContainers", "containers"].into_iter().flat_map(move |list| {
            let entries = object.at(template)["spec"][list].items().iter();
            entries.map(move |container| {
                (Path::of(template).field("spec").field(list).key("name", container["name"].clone()), container)
            })
        })
    })
}

/// Whether the kind's controller replaces pods when their template changes.
pub(crate) fn rolls(id: &ObjectId) -> bool {
    id.group == "apps" && matches!(&*id.kind, "Deployment" | "StatefulSet" | "DaemonSet")
}

pub(crate) fn replicas(object: &Value) -> i64 {
    object["spec"]["replicas"].as_int().unwrap_or(1)
}

/// The edits that give a workload a new revision of its pods.
pub(crate) fn template_edits<'a>(change: &'a Change<'_>) -> impl Iterator<Item = &'a Difference> {
    let edits = if rolls(&change.id) && change.action == Action::Update { &change.edits[..] } else { &[] };
    // The Deployment controller compares templates by meaning, and the other two by their bytes.
    let is_respelling = |edit: &Difference| {
        change.id.kind == "Deployment" && change.schema.at(&edit.path).same_meaning(&edit.left, &edit.right)
    };
    edits.iter().filter(move |edit| edit.path.is_under("spec.template") && !is_respelling(edit))
}

/// The field that keeps running pods on the old revision, if one does.
pub(crate) fn held_by(change: &Change<'_>) -> Option<&'static str> {
    holding_field(&change.after["spec"], kept_pods(change))
}

/// The field of a workload's spec that keeps a new template from replacing any of this many pods.
pub fn holding_field(spec: &Value, pods: i64) -> Option<&'static str> {
    if spec["paused"].is_true() {
        Some("spec.paused")
    } else if spec["updateStrategy"]["type"].text() == "OnDelete" {
        Some("spec.updateStrategy.type")
    } else {
        let partition = spec.at("updateStrategy.rollingUpdate.partition").as_int().unwrap_or(0);
        (partition >= pods).then_some("spec.updateStrategy.rollingUpdate.partition")
    }
}

/// How many of the running pods are still wanted afterwards.
pub(crate) fn kept_pods(change: &Change<'_>) -> i64 {
    replicas(&change.before).min(replicas(&change.after))
}

pub(crate) fn restarts(change: &Change<'_>) -> bool {
    let is_made_anew = rolls(&change.id) && change.is_recreated() && replicas(&change.before) > 0;
    is_made_anew || template_edits(change).next().is_some() && held_by(change).is_none()
}

/// Whether an owner reference is to an object that runs pods.
pub fn names_workload(owner: &Value) -> bool {
    let (group, _) = split_api_version(owner["apiVersion"].text());
    template_field(&ObjectId::new(group, owner["kind"].text(), "", "")).is_some()
}

/// Whether a stored object is only the child of a workload, which speaks for it, or has run to its end.
pub(crate) fn is_spawned_or_done(object: &Value) -> bool {
    let status = &object["status"];
    object["metadata"]["ownerReferences"].items().iter().any(names_workload)
        || status.has("completionTime")
        || object["kind"].text() == "Pod" && matches!(status["phase"].text(), "Succeeded" | "Failed")
}

/// The claims that a pod template names among its volumes.
pub(crate) fn claim_names(template: &Value) -> impl Iterator<Item = &str> {
    template["spec"]["volumes"]
        .items()
        .iter()
        .filter_map(|volume| volume["persistentVolumeClaim"]["claimName"].as_str())
}

/// Whether a Deployment with this many pods rolls, and may stop no old pod before a new one is ready.
pub(crate) fn must_surge(change: &Change<'_>, pods: i64) -> bool {
    let Some(rolling) = change.after["spec"]["strategy"].get("rollingUpdate") else { return false };
    let percent = |field: &str| i64::try_from(percent(rolling[field].text())?).ok();
    let unavailable = percent("maxUnavailable").map(|share| share.saturating_mul(pods) / 100);
    // With no surge the controller takes one pod away, whatever `maxUnavailable` rounds to.
    let surges = percent("maxSurge").or(rolling["maxSurge"].as_int()) != Some(0);
    restarts(change)
        && !change.is_recreated()
        && surges
        && unavailable.or(rolling["maxUnavailable"].as_int()) == Some(0)
}
