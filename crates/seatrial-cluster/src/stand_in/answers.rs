//! Discovery and reads, in the API's own shapes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use seatrial_model::{ObjectId, split_api_version};
use serde_json::{Value as Json, json};

use super::{Shared, View};

/// Clients take an API version with no kind for a broken one.
const PLACEHOLDER: &str = "Unnamed";

pub(super) struct Resource {
    api_version: String,
    kind: String,
    plural: String,
    namespaced: bool,
}

impl Shared {
    /// The body for a GET, or `None` if nothing is there.
    pub(super) fn answer(&self, path: &str) -> Option<Json> {
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        match path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>().as_slice() {
            ["version"] => {
                let minor = self.view.version.split('.').nth(1);
                Some(json!({"major": "1", "minor": minor, "gitVersion": self.view.version}))
            }
            ["api"] => Some(json!({"kind": "APIVersions", "versions": ["v1"]})),
            ["apis"] => Some(self.groups()),
            ["api", version, rest @ ..] => self.below(version, rest),
            ["apis", group, version, rest @ ..] => self.below(&format!("{group}/{version}"), rest),
            _ => None,
        }
    }

    fn groups(&self) -> Json {
        let mut groups: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (group, version) in self.resources().iter().filter_map(|resource| resource.api_version.split_once('/')) {
            groups.entry(group).or_default().insert(version);
        }
        let groups = groups.iter().map(|(group, versions)| {
            let entry = |version| json!({"groupVersion": format!("{group}/{version}"), "version": version});
            json!({"name": group, "versions": versions.iter().map(entry).collect::<Vec<_>>()})
        });
        json!({"apiVersion": "v1", "kind": "APIGroupList", "groups": groups.collect::<Vec<_>>()})
    }

    fn below(&self, api_version: &str, rest: &[&str]) -> Option<Json> {
        let mut served = self.resources().iter().filter(|resource| resource.api_version == api_version);
        let (namespace, plural, name) = match *rest {
            // Also for an unknown API version: `lookup` then finds nothing, where a 404 would fail the render.
            [] => {
                let listed = served.map(|Resource { kind, plural, namespaced, .. }| {
                    json!({"name": plural, "kind": kind, "namespaced": namespaced, "verbs": ["get", "list"]})
                });
                let resources: Vec<_> = listed.collect();
                return Some(json!({"kind": "APIResourceList", "groupVersion": api_version, "resources": resources}));
            }
            ["namespaces", namespace, plural, name] => (namespace, plural, name),
            ["namespaces", namespace, plural] => (namespace, plural, ""),
            [plural, name] => ("", plural, name),
            [plural] => ("", plural, ""),
            _ => return None,
        };
        let kind = &served.find(|resource| resource.plural == plural)?.kind;
        let (cluster, group) = (self.view.cluster.wait(), split_api_version(api_version).0);
        let wanted = ObjectId::new(group, kind, namespace, name);
        let is_wanted =
            |id: &&ObjectId| **id == wanted || name.is_empty() && (namespace.is_empty() || id.namespace == namespace);
        let ids = cluster.of_kind(group, kind).map(|(id, _)| id).filter(is_wanted);
        let items: Vec<_> = ids.filter_map(|id| cluster.read(id, api_version)).collect();
        if items.is_empty() {
            self.missed.lock().unwrap_or_else(PoisonError::into_inner).push(wanted);
        }
        match name {
            "" => Some(json!({"apiVersion": api_version, "kind": format!("{kind}List"), "items": items})),
            _ => items.first().map(|object| json!(object)),
        }
    }

    fn resources(&self) -> &[Resource] {
        self.resources.get_or_init(|| self.view.resources())
    }
}

impl View {
    /// What it serves, as Helm's `.Capabilities.APIVersions` lists it.
    pub fn served(&self) -> BTreeSet<String> {
        let forms = |Resource { api_version, kind, .. }| [format!("{api_version}/{kind}"), api_version];
        self.resources().into_iter().flat_map(forms).collect()
    }

    /// The built-in kinds, those of stored CRDs, those that stored objects imply, and those that were asked for.
    fn resources(&self) -> Vec<Resource> {
        let cluster = self.cluster.wait();
        let mut resources: Vec<Resource> = Vec::new();
        let mut add = |api_version: &str, kind: &str, plural: Option<&str>, namespaced: bool| {
            if !resources.iter().any(|known| known.kind == kind && known.api_version == api_version) {
                let plural = plural.map_or_else(|| format!("{}s", kind.to_lowercase()), String::from);
                resources.push(Resource { api_version: api_version.into(), kind: kind.into(), plural, namespaced });
            }
        };
        for (api_version, kind, plural, namespaced) in cluster.catalog().resources() {
            add(api_version, kind, Some(plural), namespaced);
        }
        for (_, crd) in cluster.of_kind("apiextensions.k8s.io", "CustomResourceDefinition") {
            let (spec, names) = (&crd["spec"], &crd["spec"]["names"]);
            for version in spec["versions"].items().iter().filter(|version| version["served"].is_true()) {
                let api_version = format!("{}/{}", spec["group"].text(), version["name"].text());
                add(&api_version, names["kind"].text(), names["plural"].as_str(), spec["scope"].text() != "Cluster");
            }
        }
        for (id, object) in cluster.objects().filter(|(id, _)| id.group.contains('.')) {
            if cluster.definition(&id.group, &id.kind).is_none() {
                add(object["apiVersion"].text(), &id.kind, None, !id.namespace.is_empty());
            }
        }
        for entry in &self.api_versions {
            let with_kind = entry.rsplit_once('/').filter(|(_, last)| last.starts_with(char::is_uppercase));
            let (api_version, kind) = with_kind.unwrap_or((entry, PLACEHOLDER));
            add(api_version, kind, None, true);
        }
        resources
    }
}
