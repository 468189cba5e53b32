//! What a commit changes that no release of the repository is made from.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use seatrial_plan::releases::{Gap, Submodule};

use super::tree::{self, Blob, Tree};
use crate::account::{has_telling_name, is_named_like_values, is_patch_or_broken, is_prose, mentions_objects};
use crate::kustomize::FILE_NAMES;

/// The files that the commit changes, that hold manifests or values, and that no release is made from.
pub fn manifests(old: &Tree, new: &Tree, reads: &BTreeSet<String>) -> Vec<String> {
    let gone = old.files.iter().filter(|(path, _)| !new.files.contains_key(*path));
    let edited = new.files.iter().filter(|(path, blob)| {
        old.files.get(*path).is_none_or(|was| was.name != blob.name && was.digest() != blob.digest())
    });
    let holds_manifests = |(path, blob): &(&String, &Arc<Blob>)| {
        let is_object = |(_, it): &tree::Document| it.has("apiVersion") && it.has("kind") && it["metadata"].has("name");
        let is_text = [".yaml", ".yml", ".json"].iter().any(|ending| path.ends_with(ending));
        let is_of_chart = |folder: &str| {
            let inner = path.strip_prefix(&tree::join(folder, "")).unwrap_or_default();
            let is_part = inner.starts_with("templates/") || inner.starts_with("values") || inner == "Chart.yaml";
            is_part && [old, new].iter().any(|it| it.files.contains_key(&tree::join(folder, "Chart.yaml")))
        };
        let is_built = |folder: &str| {
            FILE_NAMES.iter().any(|name| [old, new].iter().any(|it| it.files.contains_key(&tree::join(folder, name))))
        };
        let (folder, file) = (tree::split(path).0, Path::new(path));
        // A template of a manifest, or one with a slip in it.
        let is_draft = || has_telling_name(file) && mentions_objects(blob.source().text.as_bytes());
        FILE_NAMES.contains(&tree::split(path).1)
            || is_text
                && [folder, tree::split(folder).0].into_iter().any(is_built)
                && is_patch_or_broken(&blob.source().text)
            || path.match_indices('/').any(|(at, _)| is_of_chart(&path[..at]))
            || is_named_like_values(file) && !file.iter().any(|name| name == "ci" || name == "tests")
            || !is_prose(file) && blob.documents().map_or_else(|_| is_draft(), |all| all.iter().any(is_object))
    };
    edited
        .chain(gone)
        .filter(|(_, blob)| !reads.contains(&blob.name))
        .filter(holds_manifests)
        .map(|(_, blob)| blob.name.clone())
        .chain(links(old, new, reads))
        .collect()
}

/// The links that the commit changes, and that lead to YAML files of which no release reads any.
fn links(old: &Tree, new: &Tree, reads: &BTreeSet<String>) -> BTreeSet<String> {
    let mut links = BTreeSet::new();
    for (tree, other) in [(old, new), (new, old)] {
        for (link, text) in tree.links.iter().filter(|(link, text)| other.links.get(*link) != Some(text)) {
            let Some(target) = tree::follow(tree::split(link).0, text) else { continue };
            let files = tree.below(&target).chain(tree.files.get(&target).map(|blob| (&*target, blob)));
            let are_read = Vec::from_iter(files.filter(|it| tree::is_yaml(it.0)).map(|it| reads.contains(&it.1.name)));
            links.extend((!are_read.is_empty() && !are_read.contains(&true)).then(|| link.clone()));
        }
    }
    links
}

pub fn submodules(old: &Tree, new: &Tree) -> Vec<Gap> {
    let paths = BTreeSet::from_iter(old.submodules.keys().chain(new.submodules.keys()));
    let changed = paths.into_iter().filter(|path| old.submodules.get(*path) != new.submodules.get(*path));
    changed.map(|path| Gap::Submodule { path: path.clone(), how: Submodule::NotFollowed }).collect()
}
