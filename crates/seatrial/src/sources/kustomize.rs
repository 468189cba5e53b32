//! Builds a kustomization with the user's `kustomize` or `kubectl`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use seatrial_model::yaml;

use super::program;
use super::redact::Redactor;
use crate::input::{Rendered, SourceFile};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The kustomization file that a source is, or holds.
pub fn file_of(source: &Path) -> Option<PathBuf> {
    let named = FILE_NAMES.iter().any(|name| source.ends_with(name)).then(|| source.to_owned());
    named.into_iter().chain(FILE_NAMES.map(|name| source.join(name))).find(|file| file.is_file())
}

/// Those that are neither components nor built into another.
pub fn outermost(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    let (mut due, mut used) = (files.clone(), BTreeSet::new());
    while let Some(file) = due.pop() {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        for kustomization in yaml::documents(&text).into_iter().flat_map(|range| yaml::parse(&text[range])) {
            used.extend(file.canonicalize().ok().filter(|_| kustomization["kind"].text() == "Component"));
            let entries = ["resources", "bases", "components"].iter().flat_map(|field| kustomization[field].items());
            let inner = entries.filter_map(|entry| file_of(&file.with_file_name(entry.text()))?.canonicalize().ok());
            due.extend(inner.filter(|inner| used.insert(inner.clone())));
        }
    }
    files.retain(|file| file.canonicalize().is_ok_and(|file| !used.contains(&file)));
    files
}

pub fn build(file: &Path, flags: &[String], show_secrets: bool) -> Result<Vec<SourceFile>> {
    let name = file.display().to_string();
    let (program, verb) = (program::find("kustomize").zip(Some("build")))
        .or_else(|| program::find("kubectl").zip(Some("kustomize")))
        .with_context(|| {
            format!(
                "{name} is a kustomization, and neither kustomize nor kubectl is on PATH; \
                 install one (https://kubernetes.io/docs/tasks/tools/), or pass the built manifests"
            )
        })?;
    // As an absolute path it can be taken neither for a flag nor for a repository's address.
    let absolute = std::path::absolute(file)?;
    let mut command = Command::new(program);
    command.arg(verb).args(absolute.parent()).args(flags);
    let built = program::run(&mut command, &[]).map_err(|error| {
        let said = error.to_string();
        anyhow!("cannot build {name}: {}", if show_secrets { said } else { Redactor::default().apply(&said) })
    })?;
    Ok(vec![SourceFile::rendered(name, &built, Rendered::default())])
}
