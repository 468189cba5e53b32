//! Fields that a feature gate drops without a word, in a cluster with the default gates of its minor.

use super::fields::facts;
use super::node::Write;
use super::rewrite::{assign, rewrite};
use crate::Value;

/// Fields of a spec that are dropped from the kind itself, and kept where another kind holds that spec as a template.
const BY_KIND: &[(&str, &str, u32)] = &[
    ("Job", "successPolicy", 31),
    ("Job", "managedBy", 32),
    ("PersistentVolume", "volumeAttributesClassName", 34),
    ("PersistentVolumeClaim", "volumeAttributesClassName", 34),
];

pub(super) fn drop_disabled(object: &mut Value, write: &Write<'_>) {
    let (schema, minor) = (&write.kind.schema, write.minor());
    for (_, field, _) in BY_KIND.iter().filter(|(kind, _, since)| *kind == write.kind.name && minor < *since) {
        if !write.stored.is_some_and(|stored| stored["spec"].has(field)) {
            object.entry("spec").remove(field);
        }
    }
    let mut in_use = Vec::new();
    let mut is_kept = |type_name: &str, field: &'static str, value: &Value| {
        let known = in_use.iter().find(|(name, of, _)| *name == field && of == type_name).map(|(.., used)| *used);
        known.unwrap_or_else(|| {
            let mut used = false;
            rewrite(&mut write.stored.cloned().unwrap_or_default(), schema, &mut |name, stored| {
                used |= name == type_name && stored.has(field) && (field != "procMount" || stored[field] == *value);
            });
            in_use.push((field, type_name.to_owned(), used));
            used
        })
    };
    rewrite(object, schema, &mut |type_name, value| {
        for (field, since) in facts(type_name).map_or(&[][..], |facts| &facts.gated) {
            if minor < *since && value.has(field) && !is_kept(type_name, field, &value[*field]) {
                value.remove(field);
            }
        }
        match type_name {
            "core.v1.SecurityContext" if minor < 33 && !matches!(value["procMount"].text(), "" | "Default") => {
                if !is_kept(type_name, "procMount", &value["procMount"]) {
                    value.set("procMount", "Default");
                }
            }
            "core.v1.Container" if minor < 30 && value.has("lifecycle") => drop_sleeping_hooks(value),
            _ => {}
        }
    });
}

/// A hook that only sleeps goes whole, and so does a `lifecycle` with no hook left.
fn drop_sleeping_hooks(container: &mut Value) {
    let only_sleeps = |hook: &Value| hook.has("sleep") && hook.entries().count() == 1;
    let kept = container["lifecycle"].entries().filter(|(_, hook)| !only_sleeps(hook));
    let kept: Value = kept.map(|(name, hook)| (name.clone(), hook.clone())).collect();
    assign(container, "lifecycle", if kept.is_zero() { Value::Null } else { kept });
}
