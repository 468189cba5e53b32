//! What the server makes of a Pod that a controller creates from a template.

use super::{Checks, Cluster};
use crate::builtin::{pod_security, quota};
use crate::{Cause, ObjectId, Problem, Quantity, Step, Text, Value, object};

/// How a namespace's policies take one Pod.
#[derive(Default)]
pub struct PodTrial {
    /// Why its Pod Security level, a LimitRange or a ResourceQuota refuses it, however little is in use.
    pub problems: Vec<Problem>,
    pub charges: Vec<Charge>,
}

/// What one Pod uses of one bound of a ResourceQuota.
pub struct Charge {
    pub quota: ObjectId,
    /// The key under `spec.hard`.
    pub key: Text,
    pub amount: Quantity,
    pub hard: Quantity,
}

impl Cluster {
    /// The objects that decide which Pods a namespace admits, each with that namespace.
    pub fn pod_policies(&self) -> impl Iterator<Item = (&Text, &ObjectId)> {
        let labelled = self.of_kind("", "Namespace").filter(|(_, namespace)| pod_security::level(namespace).is_some());
        let bounds = self.of_kind("", "LimitRange").chain(self.of_kind("", "ResourceQuota"));
        labelled.map(|(id, _)| (&id.name, id)).chain(bounds.map(|(id, _)| (&id.namespace, id)))
    }

    /// Tries a Pod with a template's `metadata` and `spec`. Nothing is stored.
    pub fn try_pod(&self, namespace: &str, template: &Value) -> PodTrial {
        let Ok(endpoint) = self.endpoint("v1", "Pod") else { return PodTrial::default() };
        let mut metadata = template["metadata"].clone();
        metadata.set("name", "trial");
        metadata.set("namespace", namespace);
        let body = object! {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"].clone()};
        let written = endpoint.write(&body, None, Checks::DropUnknown);
        // A LimitRange's default can make a valid request invalid. Other faults are the template's own.
        let is_by_policy = |problem: &Problem| {
            problem.cause == Cause::Denied
                || problem.cause == Cause::Invalid && problem.path.0.contains(&Step::Field("resources".into()))
        };
        let problems = written.problems.into_iter().filter(is_by_policy).collect();
        let (pod, mut trial) = (&written.record.object, PodTrial { problems, charges: Vec::new() });
        let quotas = self.of_kind("", "ResourceQuota").filter(|(id, _)| id.namespace == namespace);
        for (id, stored) in quotas.filter(|(_, stored)| quota::covers(stored, &pod["spec"])) {
            trial.problems.extend(quota::unstated(id, stored, pod));
            trial.charges.extend(stored["spec"]["hard"].entries().filter_map(|(key, hard)| {
                let amount = quota::charge(key, &pod["spec"]).filter(|amount| amount.nanos() > 0)?;
                Some(Charge { quota: id.clone(), key: key.clone(), amount, hard: Quantity::of(hard)? })
            }));
        }
        trial
    }
}
