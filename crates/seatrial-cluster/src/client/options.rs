//! The options of each verb.

use http::Method;
use serde::Serialize;
use serde_json::json;

use super::Resource;
use super::transport::Call;

/// Which objects a list returns.
#[derive(Debug, Clone, Copy, Default)]
#[doc(hidden)]
pub struct ListOptions<'a> {
    /// `None` for all namespaces.
    pub namespace: Option<&'a str>,
    /// A label selector, such as `owner=helm,name=web`.
    pub labels: &'a str,
    /// A field selector, such as `metadata.name=web`.
    pub fields: &'a str,
}

impl ListOptions<'_> {
    pub(super) fn select(&self, resource: &Resource) -> Call {
        Call::new(Method::GET, &resource.collection_path(self.namespace))
            .query("labelSelector", self.labels)
            .query("fieldSelector", self.fields)
    }
}

/// How a create, update or patch is made.
#[derive(Debug, Clone, Copy)]
pub struct WriteOptions<'a> {
    /// The field manager.
    pub manager: &'a str,
    /// Takes fields from other managers, in a server-side apply.
    pub force: bool,
    /// Runs admission and validation, and stores nothing.
    pub dry_run: bool,
    /// Refuses unknown and duplicate fields, as kubectl does. Otherwise they draw a warning.
    pub strict: bool,
}

impl Default for WriteOptions<'_> {
    fn default() -> Self {
        Self { manager: "seatrial", force: false, dry_run: false, strict: false }
    }
}

impl WriteOptions<'_> {
    pub(super) fn apply_to(&self, call: Call) -> Call {
        call.query("fieldManager", self.manager)
            .query("dryRun", if self.dry_run { "All" } else { "" })
            .query("fieldValidation", if self.strict { "Strict" } else { "" })
    }
}

/// The language of a patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PatchType {
    /// JSON merge patch, RFC 7386.
    Merge,
    /// Strategic merge patch; built-in kinds only.
    Strategic,
    /// JSON patch, RFC 6902.
    Json,
    /// Server-side apply.
    Apply,
}

impl PatchType {
    pub(super) fn content_type(self) -> &'static str {
        match self {
            Self::Merge => "application/merge-patch+json",
            Self::Strategic => "application/strategic-merge-patch+json",
            Self::Json => "application/json-patch+json",
            Self::Apply => "application/apply-patch+yaml",
        }
    }
}

/// What becomes of a deleted object's dependents.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Propagation {
    /// They are deleted afterwards, as with kubectl.
    #[default]
    Background,
    /// They are deleted first.
    Foreground,
    /// They stay, and lose their owner.
    Orphan,
}

/// How an object is deleted.
#[derive(Debug, Clone, Copy, Default)]
pub struct DeleteOptions<'a> {
    /// Fails with a conflict unless the object has this uid.
    pub uid: Option<&'a str>,
    /// Fails with a conflict unless the object has this resource version.
    pub resource_version: Option<&'a str>,
    /// What becomes of its dependents.
    pub propagation: Propagation,
    /// In place of the object's own grace period.
    pub grace_seconds: Option<u32>,
    /// Runs admission, and deletes nothing.
    pub dry_run: bool,
}

impl DeleteOptions<'_> {
    pub(super) fn body(&self) -> serde_json::Value {
        json!({
            "apiVersion": "v1",
            "kind": "DeleteOptions",
            "preconditions": {"uid": self.uid, "resourceVersion": self.resource_version},
            "propagationPolicy": self.propagation,
            "gracePeriodSeconds": self.grace_seconds,
            "dryRun": self.dry_run.then_some(["All"]),
        })
    }
}
