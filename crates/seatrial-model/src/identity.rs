//! What names an object.

use std::fmt;

use crate::{Text, Value};

/// An object's identity, which does not depend on the API version that it is written in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct ObjectId {
    /// Empty for the core group.
    pub group: Text,
    pub kind: Text,
    /// Empty for a cluster-scoped object.
    pub namespace: Text,
    pub name: Text,
}

impl ObjectId {
    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> ObjectId {
        ObjectId { group: group.into(), kind: kind.into(), namespace: namespace.into(), name: name.into() }
    }

    /// The identity that an object states. For a manifest, whose namespace may be implied, ask the cluster.
    pub fn of(object: &Value) -> ObjectId {
        let (group, _) = split_api_version(object["apiVersion"].text());
        ObjectId::new(
            group,
            object["kind"].text(),
            object["metadata"]["namespace"].text(),
            object["metadata"]["name"].text(),
        )
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    pub fn is_crd(&self) -> bool {
        self.is("apiextensions.k8s.io", "CustomResourceDefinition")
    }
}

impl fmt::Display for ObjectId {
    /// `Deployment billing`, or `Deployment shop/billing` outside the default namespace.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace.as_str() {
            "" | "default" => write!(out, "{} {}", self.kind, self.name),
            namespace => write!(out, "{} {namespace}/{}", self.kind, self.name),
        }
    }
}

/// `apps/v1` as group and version; the core group is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
