//! Finds the files that an update changes and that no plan is made from, so that none is passed over in silence.

mod values;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use seatrial_model::{Value, yaml};

pub use self::values::{is_named_like_values, unused_values};
use crate::git::{Base, Former, resolved};
use crate::kustomize;
use crate::release::Release;
use crate::text::{self, SourceFile};

/// The files in the folders of one side that it was not made from, each with its path from its folder.
#[derive(Default)]
pub struct Unread(BTreeMap<PathBuf, PathBuf>);

impl Unread {
    pub fn of(sources: &[PathBuf], loaded: &[SourceFile], ignored: &BTreeSet<PathBuf>) -> Unread {
        let names = BTreeSet::from_iter(loaded.iter().map(|file| Path::new(&file.name)));
        let mut unread = BTreeMap::new();
        for folder in sources.iter().filter(|source| source.is_dir()) {
            let rest = files_below(folder).filter(|file| !names.contains(&**file) && !ignored.contains(file));
            unread.extend(rest.filter_map(|file| Some((file.clone(), file.strip_prefix(folder).ok()?.to_owned()))));
        }
        if !unread.is_empty() {
            let built = loaded.iter().filter(|file| file.rendered.is_some());
            let used = BTreeSet::from_iter(built.flat_map(|file| kustomize::inputs(Path::new(&file.name))));
            unread.retain(|file, _| file.canonicalize().is_ok_and(|real| !is_among(&real, &used)));
        }
        Unread(unread)
    }
}

/// The unread files that differ between the sides, and that may have been meant for the cluster.
pub fn not_planned([old, new]: [(&[PathBuf], &Unread); 2]) -> Vec<String> {
    let differs = |file: &Path, inner: &Path, others: &[PathBuf]| {
        let Ok(bytes) = text::bytes_of(file) else { return has_telling_name(file) };
        let is_same = |other: PathBuf| other.is_file() && text::bytes_of(&other).is_ok_and(|it| it == bytes);
        (has_telling_name(file) || mentions_objects(&bytes)) && !others.iter().any(|it| is_same(it.join(inner)))
    };
    let is_gone = |inner: &Path| new.0.iter().all(|folder| !folder.join(inner).exists());
    let edited = new.1.0.iter().filter(|(file, inner)| may_matter(file) && differs(file, inner, old.0));
    let gone = old.1.0.iter().filter(|(file, inner)| is_gone(inner) && may_matter(file) && differs(file, inner, &[]));
    edited.chain(gone).map(|(file, _)| file.display().to_string()).collect()
}

/// The sources of all releases of a plan, as one may lie in the folder of another.
pub struct Shared {
    sources: Vec<PathBuf>,
    /// What each reaches, from the root of the repository. Most plans never ask.
    reached: OnceLock<Vec<BTreeSet<PathBuf>>>,
}

impl Shared {
    pub fn of(releases: &[Release]) -> Shared {
        let sides = releases.iter().map(|release| &release.new.side);
        let sources = sides.flat_map(|side| side.paths.iter().chain(&side.chart.values.files)).cloned().collect();
        Shared { sources, reached: OnceLock::new() }
    }

    /// Whether a file that a release does not read is left to another. One that holds the whole release leaves it to this.
    pub fn is_anothers(&self, base: &Base, release: &Release, file: &Path) -> bool {
        let reached =
            self.reached.get_or_init(|| self.sources.iter().map(|it| reached_by(base, base.present(it))).collect());
        let (file, own) = (resolved(file), Vec::from_iter(release.new.side.paths.iter().map(|path| resolved(path))));
        let others =
            self.sources.iter().zip(reached).filter(|(it, _)| !own.iter().any(|own| own.starts_with(resolved(it))));
        base.inner_of(&file).is_some_and(|inner| { others }.any(|(_, reached)| is_among(inner, reached)))
    }
}

/// The manifests and values files below `folder` that a branch changes, and that none of the releases reaches.
pub fn outside_releases(base: &Base, folder: &Path, releases: &[Release]) -> Result<Vec<String>> {
    let mut strays = base.changed_below(folder)?;
    strays.retain(|(file, _)| has_telling_name(file));
    let versions = releases.iter().flat_map(|release| [&release.old, &release.new]);
    let named = BTreeSet::from_iter(versions.flat_map(|version| {
        let synced_by = version.synced_by.iter().flat_map(|it| &it.file);
        let lists = [&version.side.paths, &version.side.chart.values.files, &version.state, &version.profiles];
        lists.into_iter().flatten().chain(synced_by)
    }));
    let real = named.iter().flat_map(|path| path.canonicalize());
    let near = BTreeSet::from_iter(real.filter_map(|real| base.inner_of(&real).map(PathBuf::from)));
    strays.retain(|(_, path)| !is_among(path, &near));
    let (mut manifests, value_keys) = (Vec::new(), LazyCell::new(|| values::keys_of(releases)));
    for (file, path) in strays {
        let (present, former) = (base.present(&file)?, || base.file(&file).ok().flatten());
        let version = if present.exists() { Some(present) } else { former() };
        let is_meant = |it: PathBuf| {
            holds_manifests(&it) || value_keys.as_ref().is_some_and(|keys| values::are_values(&it, &path, keys))
        };
        manifests.extend(version.is_some_and(is_meant).then_some(path));
    }
    // Only now is it worth following what each source refers to. One that cannot be read says so itself.
    for path in named {
        let former = || if let Ok(Former::At(former)) = base.former(path) { Some(former) } else { None };
        if !manifests.is_empty() {
            let reached = reached_by(base, base.present(path).into_iter().chain(former()));
            manifests.retain(|path| !is_among(path, &reached));
        }
    }
    Ok(manifests.iter().map(|path| path.display().to_string()).collect())
}

/// By their paths from the root of the repository.
fn reached_by(base: &Base, sources: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let mut reached = BTreeSet::new();
    sources.into_iter().for_each(|source| reach(&source, &mut reached));
    reached.iter().filter_map(|real| base.inner_of(real)).map(Into::into).collect()
}

/// Adds the real paths of a source, and of what its links, kustomizations and charts lead to.
fn reach(source: &Path, reached: &mut BTreeSet<PathBuf>) {
    if !source.canonicalize().is_ok_and(|real| reached.insert(real)) {
        return;
    }
    for file in files_below(source) {
        reached.extend(file.canonicalize());
        reached.extend(kustomize::file_of(&file).iter().flat_map(|file| kustomize::inputs(file)));
        if file.ends_with("Chart.yaml") || file.ends_with("requirements.yaml") {
            let chart = kustomize::read(&file);
            let local =
                chart["dependencies"].items().iter().filter_map(|it| it["repository"].text().strip_prefix("file://"));
            local.for_each(|folder| reach(&file.with_file_name(folder), reached));
        }
    }
}

fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    text::walk(folder, |_| false).flatten().filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// `paths` may hold folders.
fn is_among(file: &Path, paths: &BTreeSet<PathBuf>) -> bool {
    file.ancestors().any(|path| paths.contains(path))
}

pub fn has_telling_name(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let kinds = ["yaml", "yml", "json", "jsonnet", "libsonnet", "cue", "tpl", "tgz"];
    name == "kustomization" || name.split('.').skip(1).any(|ending| kinds.contains(&ending))
}

/// Prose quotes manifests, and a large file of another kind is not worth opening.
fn may_matter(file: &Path) -> bool {
    has_telling_name(file) || !is_prose(file) && file.metadata().is_ok_and(|it| it.len() < 1 << 20)
}

pub fn is_prose(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ["md", "rst", "adoc"].iter().any(|it| ending == *it))
}

pub fn mentions_objects(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"apiVersion").is_some()
}

fn holds_manifests(file: &Path) -> bool {
    let text = SourceFile::new(String::new(), &text::bytes_of(file).unwrap_or_default()).text;
    let mut documents = yaml::documents(&text).into_iter().flat_map(|range| yaml::parse(&text[range]));
    kustomize::file_of(file).is_some()
        || file.ends_with("Chart.yaml")
        || text.contains("{{") && mentions_objects(text.as_bytes())
        || documents.any(|it| it.has("apiVersion") && it.has("kind") && (it.has("metadata") || it.has("items")))
        || file.ancestors().skip(1).take(2).any(|folder| kustomize::file_of(folder).is_some())
            && is_patch_or_broken(&text)
}

/// Whether a text that holds no whole object is likely meant for a kustomization, if it lies near one.
pub fn is_patch_or_broken(text: &str) -> bool {
    let is_operation = |it: &Value| it.has("op") && it.has("path");
    yaml::documents(text).into_iter().any(|range| match yaml::parse(&text[range.clone()]) {
        Ok(document) => document.items().first().is_some_and(is_operation),
        Err(_) => mentions_objects(text[range].as_bytes()),
    })
}
