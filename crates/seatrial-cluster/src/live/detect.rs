//! Works out from stored objects which applier made them.

use std::collections::BTreeMap;

use seatrial_model::Value;
use seatrial_model::apply::{Applier, LAST_APPLIED, Manifest, OWNER_LABELS, Settings, TRACKING_ID};

use crate::programs;

/// The settings that the user did not give, and that the cluster may decide.
#[derive(Clone, Copy, Default)]
pub struct Unsaid {
    pub applier: bool,
    pub release: bool,
    pub namespace: bool,
}

pub(super) fn settle(settings: &mut Settings, unsaid: Unsaid, stored: &[&Value], new: &[Manifest]) {
    let annotation =
        |name| commonest(stored.iter().filter_map(|object| object["metadata"]["annotations"][name].as_str()));
    let signs: Vec<_> = stored.iter().filter_map(|object| sign(object)).collect();
    if unsaid.applier {
        let name = commonest(signs.iter().map(|(applier, _)| applier.name()));
        settings.applier = Applier::ALL.iter().copied().find(|it| Some(it.name()) == name).unwrap_or(settings.applier);
        // Helm 4 patches too, where Helm 3 began.
        if settings.applier == Applier::Helm3
            && programs::installed_helm("3").is_none()
            && programs::installed_helm("4").is_some()
        {
            settings.applier = Applier::Helm4;
        }
    }
    let is_alike = |applier: &Applier| *applier == settings.applier || applier.is_helm() && settings.applier.is_helm();
    if settings.applier.is_helm() || unsaid.applier && settings.field_manager.is_none() {
        let managers = signs.iter().filter(|(applier, _)| is_alike(applier)).filter_map(|(_, manager)| *manager);
        settings.field_manager = commonest(managers).map(Into::into);
    }
    if settings.applier.is_helm() {
        if let Some(release) = annotation("meta.helm.sh/release-name").filter(|_| unsaid.release) {
            settings.release = release.into();
        }
        // The release's namespace is also that of objects which name none, and those have been found already.
        let is_placed = |object: &&Value| !object["metadata"].has("namespace");
        let all_name_theirs =
            new.iter().filter(|it| is_placed(&&it.object)).count() == stored.iter().filter(|it| is_placed(it)).count();
        if let Some(namespace) =
            annotation("meta.helm.sh/release-namespace").filter(|_| unsaid.namespace && all_name_theirs)
        {
            settings.namespace = namespace.into();
        }
    }
}

/// The applier that an object shows, with its field manager where that matters.
fn sign(object: &Value) -> Option<(Applier, Option<&str>)> {
    let metadata = &object["metadata"];
    let entries = metadata["managedFields"].items().iter().filter(|entry| entry["subresource"].is_zero());
    let applies = |entry: &&Value| entry["operation"].text() == "Apply";
    if metadata["annotations"].has("meta.helm.sh/release-name") {
        // Helm takes its manager's name from its file's. Flux's controller is not the program that will be run.
        let is_helm = |entry: &&Value| {
            entry["manager"].text().starts_with("helm") && entry["manager"].text() != "helm-controller"
        };
        let entry = entries.filter(is_helm).max_by_key(applies);
        let applier = if entry.as_ref().is_some_and(applies) { Applier::Helm4 } else { Applier::Helm3 };
        return Some((applier, entry.map(|entry| entry["manager"].text())));
    }
    if metadata["labels"].has(OWNER_LABELS[0]) {
        return Some((Applier::Flux, None));
    } else if metadata["annotations"].has(TRACKING_ID) {
        return Some((Applier::ArgoCd, None));
    }
    // Of several that apply, the one that owns the most made the object.
    let server_side = entries
        .filter(applies)
        .max_by_key(|entry| (entry["manager"].text() == "kubectl", entry["fieldsV1"].to_json().len()));
    let is_annotated = metadata["annotations"].has(LAST_APPLIED);
    let is_patched =
        metadata["managedFields"].items().iter().any(|it| it["manager"].text() == "kubectl-client-side-apply");
    match server_side {
        Some(entry) if !(is_annotated && is_patched) => Some((Applier::ServerSide, entry["manager"].as_str())),
        _ => is_annotated.then_some((Applier::Kubectl, None)),
    }
}

fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name)
}
