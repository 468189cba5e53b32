//! The steps for what a workload has made: its ReplicaSets, revisions, pods and claims.

use anyhow::{Context, Result};
use seatrial_model::{ObjectId, Quantity, Value, object};
use seatrial_plan::Subject;

use super::objects::ignore_not_found;
use super::{Event, Run, changed};
use crate::client::{DeleteOptions, ListOptions, PatchType, Resource};
use crate::live::objects::target;

fn pods() -> Resource {
    Resource::namespaced("v1", "Pod", "pods")
}

fn claims() -> Resource {
    Resource::namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims")
}

/// The kinds that a workload's controller adopts by their labels.
fn adopted_by(kind: &str) -> Vec<Resource> {
    match kind {
        "Deployment" => vec![Resource::namespaced("apps/v1", "ReplicaSet", "replicasets")],
        "StatefulSet" | "DaemonSet" => {
            vec![pods(), Resource::namespaced("apps/v1", "ControllerRevision", "controllerrevisions")]
        }
        _ => vec![pods()],
    }
}

/// A label selector as a query writes it.
fn query(selector: &Value) -> String {
    let labels = selector["matchLabels"].entries().map(|(key, value)| format!("{key}={}", value.text()));
    let terms = selector["matchExpressions"].items().iter().map(|term| {
        let (key, values) = (term["key"].text(), term["values"].items().iter().map(Value::text).collect::<Vec<_>>());
        match term["operator"].text() {
            "Exists" => key.into(),
            "DoesNotExist" => format!("!{key}"),
            operator => format!("{key} {} ({})", operator.to_lowercase(), values.join(",")),
        }
    });
    labels.chain(terms).collect::<Vec<_>>().join(",")
}

fn is_owned_by(object: &Value, uid: &Value) -> bool {
    object["metadata"]["ownerReferences"].items().iter().any(|owner| owner["uid"] == *uid)
}

/// The number at the end of `prefix-3`.
fn ordinal(object: &Value, prefix: &str) -> Option<u64> {
    object["metadata"]["name"].text().strip_prefix(prefix)?.strip_prefix('-')?.parse().ok()
}

impl Run<'_> {
    fn list(&self, resource: &Resource, namespace: &str, labels: &str) -> Result<Vec<Value>> {
        Ok(self.client.list(resource, &ListOptions { namespace: Some(namespace), labels, fields: "" })?)
    }

    pub(super) fn has_dependents(&self, owner: &Value) -> Result<bool> {
        let id = ObjectId::of(owner);
        for resource in adopted_by(&id.kind).into_iter().chain([claims()]) {
            if self.list(&resource, &id.namespace, "")?.iter().any(|it| is_owned_by(it, &owner["metadata"]["uid"])) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A trial comes before the deletion, while the dependents still have their owner.
    pub(super) fn relabel(&self, object: &Subject, selector: &Value, labels: &Value) -> Result<()> {
        let owner = self.snapshot.stored(&object.id).map_or(&Value::Null, |stored| &stored["metadata"]["uid"]);
        for resource in adopted_by(&object.id.kind) {
            for found in self.list(&resource, &object.id.namespace, &query(selector))? {
                let is_controlled =
                    found["metadata"]["ownerReferences"].items().iter().any(|it| it["controller"].is_true());
                if !is_controlled || is_owned_by(&found, owner) {
                    let patch = object! {"metadata": object! {"uid": found["metadata"]["uid"].clone(), "labels": labels.clone()}};
                    let at = target(&resource, &ObjectId::of(&found));
                    self.client
                        .patch(&at, PatchType::Merge, &patch, &self.options(true))
                        .map(drop)
                        .or_else(ignore_not_found)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn grow_claims(&self, object: &Subject, template: &str, size: &Value) -> Result<()> {
        let prefix = format!("{template}-{}", object.id.name);
        for claim in self.list(&claims(), &object.id.namespace, "")? {
            let (id, requested) = (ObjectId::of(&claim), claim.at("spec.resources.requests.storage"));
            if ordinal(&claim, &prefix).is_none() || Quantity::of(requested) >= Quantity::of(size) {
                continue;
            }
            let patch = object! {
                "metadata": object! {"uid": claim["metadata"]["uid"].clone()},
                "spec": object! {"resources": object! {"requests": object! {"storage": size.clone()}}},
            };
            let reason = match self.client.patch(&target(&claims(), &id), PatchType::Merge, &patch, &self.options(true))
            {
                Ok(_) => continue,
                Err(_) if claim["status"]["phase"].text() != "Bound" => "it is not bound",
                Err(error) if error.to_string().contains("must support resize") => "its class does not allow expansion",
                Err(error) => return Err(error).with_context(|| format!("cannot grow {id}")),
            };
            if !self.is_trial {
                (self.tell)(Event::Note(&format!("{id} stays at {}: {reason}", requested.text())));
            }
        }
        Ok(())
    }

    /// Takes down one pod at a time, and only once the one before it is ready again.
    pub(super) fn renew_pods(&mut self, object: &Subject) -> Result<()> {
        let (id, set) = (&object.id, self.client.get(&self.target(object)?)?.ok_or_else(|| changed(&object.id))?);
        let has_all_claims = |pod: &Value| {
            set["spec"]["volumeClaimTemplates"].items().iter().all(|template| {
                let claim = format!("{}-{}", template["metadata"]["name"].text(), pod["metadata"]["name"].text());
                pod["spec"]["volumes"].items().iter().any(|it| it["persistentVolumeClaim"]["claimName"].text() == claim)
            })
        };
        let members = self.list(&pods(), &id.namespace, &query(&set["spec"]["selector"]))?;
        let Some(last) =
            members.iter().filter(|pod| !has_all_claims(pod)).filter_map(|pod| ordinal(pod, &id.name)).max()
        else {
            return Ok(());
        };
        let first = set.at("spec.ordinals.start").as_int().unwrap_or(0).unsigned_abs();
        let end = first.saturating_add(set["spec"]["replicas"].as_int().unwrap_or(1).unsigned_abs());
        // Counting from the first makes a second run wait for the pod that the first one took down.
        for ordinal in first..end.min(last.saturating_add(1)) {
            let name = format!("{}-{ordinal}", id.name);
            let at = pods().at(Some(&id.namespace), &name);
            if let Some(pod) = self.client.get(&at)?.filter(|pod| !has_all_claims(pod)) {
                self.back_up(std::slice::from_ref(&pod))?;
                match self
                    .client
                    .delete(&at, &DeleteOptions { uid: pod["metadata"]["uid"].as_str(), ..DeleteOptions::default() })
                {
                    Err(error) if !error.is_conflict() => return Err(error.into()),
                    _ => {}
                }
            }
            self.wait(|| {
                let is_ready = |pod: &Value| {
                    pod["status"]["conditions"]
                        .items()
                        .iter()
                        .any(|it| it["type"].text() == "Ready" && it["status"].text() == "True")
                };
                let is_back = self.client.get(&at)?.is_some_and(|pod| has_all_claims(&pod) && is_ready(&pod));
                Ok((!is_back).then(|| format!("the pod {name} is not ready again")))
            })?;
        }
        Ok(())
    }
}
