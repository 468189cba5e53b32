//! Tells values files from other YAML, and finds those that a chart is not given.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use seatrial_model::Text;

use super::files_below;
use crate::chart::Values;
use crate::git::resolved;
use crate::release::Release;
use crate::{kustomize, text};

/// What Helm reads by itself, and what the tools that test charts do.
const CHARTS_OWN: [&str; 8] =
    ["values.yaml", "Chart.yaml", "requirements.yaml", "templates", "crds", "charts", "ci", "tests"];

/// The values files in a chart's folder that differ between the sides, and that neither side is rendered with.
pub fn unused_values(sides: [(&PathBuf, &Values); 2], ignored: &BTreeSet<PathBuf>) -> Vec<String> {
    let [(old, _), (new, _)] = sides;
    let is_given = |inner: &Path| {
        sides.iter().any(|(chart, values)| {
            values.files.iter().any(|file| resolved(file) == resolved(&chart.join(inner)))
                || values.sets.iter().any(|(_, argument)| argument.contains(&*inner.to_string_lossy()))
        })
    };
    let mut candidates = BTreeSet::new();
    for chart in [old, new].into_iter().filter(|_| old.is_dir() && new.is_dir()) {
        let is_own = |path: &Path| CHARTS_OWN.iter().any(|name| path == chart.join(name));
        let files = text::walk(chart, is_own).flatten().map(walkdir::DirEntry::into_path);
        let others = files.filter(|file| is_yaml(file) && !is_own(file) && !ignored.contains(file));
        candidates.extend(others.filter_map(|file| file.strip_prefix(chart).ok().map(PathBuf::from)));
    }
    let unused = |inner: PathBuf| {
        let (was, is) = (old.join(&inner), new.join(&inner));
        let is_changed = text::bytes_of(&was).ok() != text::bytes_of(&is).ok();
        let file = if is.exists() { is } else { was };
        (is_changed
            && !is_given(&inner)
            && are_values(&file, &inner, &keys_in([new.join("values.yaml")]))
            && !is_read_by_templates(new, &inner))
        .then(|| file.display().to_string())
    };
    candidates.into_iter().filter_map(unused).collect()
}

/// The top keys of the values that some releases have. `None` if none is a chart.
pub(super) fn keys_of(releases: &[Release]) -> Option<BTreeSet<Text>> {
    let sides = || releases.iter().map(|release| &release.new.side);
    let defaults = sides().flat_map(|side| &side.paths).map(|path| path.join("values.yaml"));
    let given = sides().flat_map(|side| &side.chart.values.files).cloned();
    sides().any(|side| side.has_chart().unwrap_or_default()).then(|| keys_in(defaults.chain(given)))
}

fn keys_in(files: impl IntoIterator<Item = PathBuf>) -> BTreeSet<Text> {
    let trees = Vec::from_iter(files.into_iter().filter(|file| file.is_file()).map(|file| kustomize::read(&file)));
    trees.iter().flat_map(|tree| tree.entries()).map(|(key, _)| key.clone()).collect()
}

/// Whether a file is named like a values file, or has only keys that such files have.
pub(super) fn are_values(file: &Path, inner: &Path, keys: &BTreeSet<Text>) -> bool {
    let has_known_keys = || {
        let tree = kustomize::read(file);
        tree.entries().next().is_some() && tree.entries().all(|(key, _)| keys.contains(key))
    };
    is_named_like_values(inner) || is_visible_yaml(inner) && has_known_keys()
}

pub fn is_named_like_values(inner: &Path) -> bool {
    is_visible_yaml(inner) && inner.to_string_lossy().contains("values")
}

fn is_visible_yaml(inner: &Path) -> bool {
    is_yaml(inner) && inner.iter().all(|name| !name.to_string_lossy().starts_with('.'))
}

fn is_read_by_templates(chart: &Path, inner: &Path) -> bool {
    let quoted = format!("\"{}", inner.iter().next().unwrap_or_default().display());
    let templates = chart.join("templates");
    files_below(&templates)
        .flat_map(std::fs::read_to_string)
        .any(|text| text.contains(".Files") && text.contains(&quoted))
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
}
