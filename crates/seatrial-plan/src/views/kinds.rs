//! What the profiles add to the tables of workloads and references.

use seatrial_model::witness::is_own_group;
use seatrial_model::{ObjectId, Value, split_api_version};

use crate::profile::Profiles;
use crate::profile::format::{Reference, Resource};
use crate::workload;

pub(crate) struct Kinds<'a>(Vec<&'a Profiles>);

impl<'a> Kinds<'a> {
    pub fn of(profiles: impl Iterator<Item = &'a Profiles>) -> Kinds<'a> {
        let mut all = Vec::from_iter(profiles);
        all.dedup_by(|one, other| one.has_same_files(other));
        Kinds(all)
    }

    /// A kind means the same to every release of a cluster, so the first to describe it speaks for all.
    pub fn resource(&self, group: &str, kind: &str) -> Option<&'a Resource> {
        let mut profiles = self.0.iter().filter(|_| !is_own_group(group));
        profiles.find_map(|it| it.resource(group, kind)).map(|(_, resource)| resource)
    }

    /// The group and name of each kind that is added.
    pub fn added(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().flat_map(|it| it.added_kinds())
    }

    /// Where objects of this kind keep their pod template, as dotted fields.
    pub fn template_field(&self, id: &ObjectId) -> Option<&'a str> {
        workload::template_field(id).or_else(|| self.added_template(&id.group, &id.kind))
    }

    pub fn references(&self, id: &ObjectId) -> &'a [Reference] {
        self.resource(&id.group, &id.kind).map_or(&[], |resource| &resource.references)
    }

    /// Whether a stored object is only the child of a workload, which speaks for it, or has run to its end.
    pub fn is_spawned_or_done(&self, object: &Value) -> bool {
        let is_added = |owner: &Value| {
            self.added_template(split_api_version(owner["apiVersion"].text()).0, owner["kind"].text()).is_some()
        };
        // What else an operator makes, such as a Service, has needs that the template does not show.
        workload::is_spawned_or_done(object)
            || object["metadata"]["ownerReferences"].items().iter().any(is_added) && workload::names_workload(object)
    }

    fn added_template(&self, group: &str, kind: &str) -> Option<&'a str> {
        self.resource(group, kind)?.pod_template.as_ref()?.as_dotted()
    }
}
