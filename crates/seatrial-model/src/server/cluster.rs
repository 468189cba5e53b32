//! What a cluster stores.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Catalog, ObjectId, Value};

/// The stored objects of one cluster. A clone shares them.
#[derive(Clone)]
pub struct Cluster {
    catalog: &'static Catalog,
    objects: BTreeMap<ObjectId, Arc<Value>>,
}

impl Cluster {
    pub fn new(catalog: &'static Catalog) -> Cluster {
        Cluster { catalog, objects: BTreeMap::new() }
    }

    pub fn catalog(&self) -> &'static Catalog {
        self.catalog
    }

    /// The Kubernetes minor: 34 for 1.34.
    pub fn minor(&self) -> u32 {
        self.catalog.minor()
    }

    pub fn get(&self, id: &ObjectId) -> Option<&Value> {
        self.objects.get(id).map(|object| &**object)
    }

    pub fn of_kind<'a>(&'a self, group: &'a str, kind: &'a str) -> impl Iterator<Item = (&'a ObjectId, &'a Value)> {
        let from = self.objects.range(ObjectId::new(group, kind, "", "")..);
        from.take_while(move |(id, _)| id.is(group, kind)).map(|(id, object)| (id, &**object))
    }

    /// Stores an object as it is, with no checks.
    pub fn insert(&mut self, object: Value) {
        self.objects.insert(ObjectId::of(&object), Arc::new(object));
    }
}
