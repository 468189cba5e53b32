//! Fields that a feature gate drops without a word, in a cluster with the default gates of its minor.

use std::ops::Range;

use super::Known;
use super::node::Write;
use super::rewrite::{assign, each_mut, rewrite};
use crate::Value;
use crate::schema::ObjectSchema;

/// Fields of a spec that these minors drop from the kind itself, and keep where another kind holds that spec.
const BY_KIND: &[(&str, &str, Range<u32>)] = &[
    ("Job", "successPolicy", 0..31),
    ("Job", "managedBy", 0..32),
    ("PersistentVolume", "volumeAttributesClassName", 31..34),
    ("PersistentVolumeClaim", "volumeAttributesClassName", 0..34),
];

pub(super) fn drop_disabled(object: &mut Value, write: &Write<'_>) {
    let (schema, minor) = (&write.kind.schema, write.minor());
    for (_, field, _) in BY_KIND.iter().filter(|(kind, _, minors)| *kind == write.kind.name && minors.contains(&minor))
    {
        // An update keeps managedBy, and is then refused for changing it.
        if !write.stored.is_some_and(|stored| stored["spec"].has(field) || *field == "managedBy") {
            object.entry("spec").remove(field);
        }
    }
    let mut gated = object.clone();
    rewrite(&mut gated, schema, &mut |of, value| drop_from(of, value, minor));
    // A stored object that holds a gated field shows that this cluster has opened gates.
    let uses_gates = |stored: &Value| {
        let mut rest = stored.clone();
        rewrite(&mut rest, schema, &mut |of, value| drop_from(of, value, minor));
        rest != *stored
    };
    if gated != *object && !write.stored.is_some_and(uses_gates) {
        *object = gated;
    }
}

fn drop_from(of: &ObjectSchema, value: &mut Value, minor: u32) {
    for (field, _) in Known::of(of).facts.gated.iter().filter(|(_, since)| minor < *since) {
        value.remove(field);
    }
    match of.name.as_str() {
        "core.v1.SecurityContext" if minor < 33 && !value["procMount"].is_zero() => {
            assign(value, "procMount", "Default".into())
        }
        "core.v1.Container" if value["lifecycle"].has("stopSignal") && value["lifecycle"].entries().count() == 1 => {
            value.remove("lifecycle");
        }
        "resource.v1.Device" => {
            for (name, _) in value["capacity"].clone().entries().filter(|(_, amount)| amount.has("requestPolicy")) {
                value.entry("capacity").entry(name).remove("requestPolicy");
            }
        }
        "core.v1.PodSpec" => {
            drop_image_volumes(value);
            if minor >= 34 {
                drop_restart_policies(value);
            }
        }
        _ => {}
    }
}

/// An image volume goes whole, with its mounts.
fn drop_image_volumes(spec: &mut Value) {
    let volumes = spec["volumes"].clone();
    for volume in volumes.items().iter().filter(|volume| volume.has("image")) {
        let without =
            |list: &Value| list.items().iter().filter(|item| item["name"] != volume["name"]).cloned().collect();
        assign(spec, "volumes", spec["volumes"].items().iter().filter(|other| *other != volume).cloned().collect());
        for list in ["containers", "initContainers"] {
            for container in each_mut(spec, list) {
                assign(container, "volumeMounts", without(&container["volumeMounts"]));
            }
        }
    }
}

/// Only a sidecar keeps its restart policy. Earlier minors refuse the others.
fn drop_restart_policies(spec: &mut Value) {
    for (list, kept) in [("containers", None), ("initContainers", Some("Always"))] {
        let is_gated =
            |container: &Value| container.has("restartPolicy") && container["restartPolicy"].as_str() != kept;
        if spec[list].items().iter().any(is_gated) {
            for container in each_mut(spec, list).iter_mut().filter(|container| is_gated(container)) {
                container.remove("restartPolicy");
            }
        }
    }
}
