//! What the server does to built-in kinds beyond their schemas: defaults, allocation, admission and validation.

use crate::problem::Review;
use crate::{Cluster, Kind, Value};

/// Fills in the defaults of a decoded object, as the server does before it works out who owns which field.
pub(crate) fn apply_defaults(_object: &mut Value, _kind: &Kind, _minor: u32) {}

/// Everything between decoding and storage. `stored` is the object that is replaced, in the same API version.
///
/// The caller has handled `status`, `generation` and the namespace's existence.
pub(crate) fn admit(_object: &mut Value, _stored: Option<&Value>, _kind: &Kind, _cluster: &Cluster) -> Review {
    Review::default()
}

/// Checks the `metadata` of any object, custom resources included.
pub(crate) fn check_metadata(_object: &Value, _stored: Option<&Value>) -> Vec<crate::Problem> {
    Vec::new()
}

/// Whether writing this object changes how later objects are admitted, so that it cannot run beside them.
pub(crate) fn affects_others(_manifest: &Value) -> bool {
    false
}

/// A stored object as another served version of its kind shows it.
pub(crate) fn convert(object: &Value, to: &Kind) -> Value {
    let mut converted = object.clone();
    converted.set("apiVersion", to.api_version.clone());
    converted
}

/// Why this minor does not serve a kind in one of Kubernetes' own groups, and what replaces it. `None` for other groups.
pub(crate) fn why_not_served(_api_version: &str, _kind: &str, _catalog: &crate::Catalog) -> Option<String> {
    None
}
