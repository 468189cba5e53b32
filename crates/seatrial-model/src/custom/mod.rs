//! CustomResourceDefinitions and their resources.

use crate::problem::Review;
use crate::server::Decoded;
use crate::{Catalog, Cluster, Kind, Value};

/// A stored CRD, ready to serve its resources. Every plan makes one for each CRD, so its parts are built on first use.
pub struct Definition {
    crd: Value,
}

impl Definition {
    pub fn new(crd: Value, _catalog: &'static Catalog) -> Definition {
        Definition { crd }
    }

    pub fn crd(&self) -> &Value {
        &self.crd
    }

    /// The kind as `version` (such as `v1`) serves it, with the schema by which server-side apply merges.
    pub fn kind(&self, _version: &str) -> Option<&Kind> {
        None
    }

    /// Prunes and defaults a request body, in the version that it names.
    pub(crate) fn decode(&self, body: &Value) -> Decoded {
        Decoded { object: body.clone(), ..Decoded::default() }
    }

    /// Validates a decoded resource. `stored` is the one that it replaces, as `read` gives it in the same version.
    ///
    /// The caller has handled the status subresource, `generation` and the namespace's existence.
    pub(crate) fn admit(&self, _object: &mut Value, _stored: Option<&Value>) -> Review {
        Review::default()
    }

    /// A stored resource as a GET in `version` returns it under this definition.
    pub fn read(&self, stored: &Value, _version: &str) -> Value {
        stored.clone()
    }
}

/// Fills in the defaults of a decoded CRD. Its `openAPIV3Schema` is opaque to the built-in decoder, and is decoded here.
pub(crate) fn decode_definition(_decoded: &mut Decoded) {}

/// Validates a CRD and sets its status. `crd` arrives with the status of `stored`.
pub(crate) fn admit_definition(_crd: &mut Value, _stored: Option<&Value>, _cluster: &Cluster) -> Review {
    Review::default()
}
