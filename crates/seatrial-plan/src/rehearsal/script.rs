//! What a rehearsal puts into its sandboxes.

use seatrial_model::apply::Manifest;
use seatrial_model::{ObjectId, Value};

use super::study::is_custom;
use crate::forecast::{Forecast, unfold_dumps};
use crate::{Action, Update};

/// The objects of a rehearsal, each with its namespace spelled out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// What the update's sandbox holds at first.
    pub state: Vec<Value>,
    /// What a clean sandbox holds: the state, without the update's own objects and an operator's earlier work.
    pub clean_state: Vec<Value>,
    pub old: Vec<Manifest>,
    pub new: Vec<Manifest>,
    /// What kubectl is to prune.
    pub pruned: Vec<Value>,
    /// Merge patches that make the control edit.
    pub control: Vec<Value>,
}

impl Script {
    /// `control` is the new version with an edit, whole or in part.
    pub fn of(update: &Update, control: &[Manifest]) -> Script {
        let mut update = update.clone();
        unfold_dumps(&mut update);
        let forecast = Forecast::of(&update);
        let placed = |manifest: &Manifest| {
            let mut manifest = manifest.clone();
            let namespace = forecast.after.identify(&manifest.object, &update.settings.namespace).namespace;
            if namespace.is_empty() {
                manifest.object.entry("metadata").remove("namespace");
            } else {
                manifest.object.entry("metadata").set("namespace", namespace);
            }
            manifest
        };
        let [state, old, new, control] =
            [&update.state[..], &update.old, &update.new, control].map(|it| it.iter().map(placed).collect::<Vec<_>>());
        let state: Vec<Value> = state.into_iter().map(|manifest| manifest.object).collect();

        let resources: Vec<ObjectId> =
            state.iter().chain(old.iter().map(|it| &it.object)).map(ObjectId::of).filter(is_custom).collect();
        let stays = |object: &&Value| {
            let id = ObjectId::of(object);
            forecast.change(&id).is_none_or(|change| id.is("", "Namespace") && change.new.is_none())
                && !is_child(&id, object, &resources)
        };
        let without_status = |object: &Value| {
            let mut object = object.clone();
            object.remove("status");
            object
        };
        let is_pruned = |object: &&Value| {
            !update.settings.applier.is_helm()
                && forecast.change(&ObjectId::of(object)).is_some_and(|it| it.action == Action::Delete)
        };
        Script {
            clean_state: state.iter().filter(stays).map(without_status).collect(),
            pruned: old.iter().map(|manifest| &manifest.object).filter(is_pruned).cloned().collect(),
            control: control.iter().filter_map(|edited| control_patch(&edited.object, &new, &state)).collect(),
            state,
            old,
            new,
        }
    }
}

/// Many operators set no owner, and label a workload and its claims with their resource's name.
fn is_child(id: &ObjectId, object: &Value, resources: &[ObjectId]) -> bool {
    let is_named = |resource: &ObjectId| {
        resource.namespace == id.namespace
            && object.at("metadata.labels").entries().any(|(_, value)| value.text() == resource.name)
    };
    let holds_data = matches!(&*id.kind, "StatefulSet" | "PersistentVolumeClaim" | "Pod");
    object["metadata"].has("ownerReferences") || (holds_data && resources.iter().any(is_named))
}

fn control_patch(edited: &Value, new: &[Manifest], state: &[Value]) -> Option<Value> {
    let id = ObjectId::of(edited);
    let Some(original) = new.iter().map(|it| &it.object).chain(state).find(|object| ObjectId::of(object) == id) else {
        return Some(edited.clone());
    };
    let mut patch = edited.clone();
    // A file that sets nothing new can only mean to remove what it leaves out.
    if is_within(edited, original) {
        mark_removed(patch.entry("spec"), &original["spec"]);
    }
    (!is_within(&patch, original)).then_some(patch)
}

fn is_within(part: &Value, whole: &Value) -> bool {
    if part.as_map().is_some() {
        part.entries().all(|(key, part)| is_within(part, &whole[key.as_str()]))
    } else {
        part == whole
    }
}

fn mark_removed(patch: &mut Value, original: &Value) {
    if patch.as_map().is_some() {
        original.entries().for_each(|(key, original)| mark_removed(patch.entry(key), original));
    }
}
