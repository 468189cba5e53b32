//! `seatrial.toml`: a repository's releases, and the findings that it accepts.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use seatrial_model::apply::Applier;
use seatrial_plan::{Acceptance, Rule};
use serde::Deserialize;
use toml::Spanned;

use crate::args::{UpdateArgs, parse_version};
use crate::input::{self, SourceFile};
use crate::sources::Base;

pub const FILE_NAME: &str = "seatrial.toml";
const VERSION: i64 = 1;
/// The other flags of Kustomize run programs, which a pull request must not be able to ask for.
const KUSTOMIZE_FLAGS: [&str; 2] = ["--enable-helm", "--load-restrictor=LoadRestrictionsNone"];

pub struct Config {
    /// What its paths are relative to.
    folder: PathBuf,
    defaults: Release,
    releases: Vec<Release>,
    /// Each with where it starts in `source`.
    pub accepted: Vec<(Acceptance, Range<usize>)>,
    pub source: SourceFile,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    defaults: Release,
    #[serde(default)]
    release: Vec<Spanned<Release>>,
    #[serde(default)]
    accept: Vec<Spanned<Accept>>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
struct Release {
    name: String,
    source: List,
    release_name: Option<String>,
    namespace: Option<String>,
    with: Option<String>,
    synced_by: Option<String>,
    kube_version: Option<String>,
    chart_version: Option<String>,
    repo: Option<String>,
    field_manager: Option<String>,
    values: List,
    set: List,
    set_string: List,
    state: List,
    profiles: List,
    operator_versions: List,
    api_versions: List,
    kustomize_flags: List,
    force_conflicts: Option<bool>,
    prune: Option<bool>,
    no_hooks: Option<bool>,
    create_namespace: Option<bool>,
    #[serde(skip)]
    header: Range<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accept {
    rule: String,
    reason: String,
    release: Option<String>,
    object: Option<String>,
    path: Option<String>,
}

#[derive(Deserialize, Clone)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum List {
    One(String),
    Many(Vec<String>),
}

impl Default for List {
    fn default() -> List {
        List::Many(Vec::new())
    }
}

impl List {
    fn items(&self) -> &[String] {
        match self {
            List::One(item) => std::slice::from_ref(item),
            List::Many(items) => items,
        }
    }
}

/// The nearest configuration at or above the working folder, within its repository.
pub fn find() -> Option<PathBuf> {
    let mut relative = PathBuf::new();
    for folder in std::env::current_dir().ok()?.ancestors() {
        if folder.join(FILE_NAME).is_file() {
            return Some(relative.join(FILE_NAME));
        } else if folder.join(".git").exists() {
            break;
        }
        relative.push("..");
    }
    None
}

impl Config {
    /// Reads `path`, whose own paths are relative to `folder`.
    pub fn read(path: &Path, folder: &Path) -> Result<Config> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let source = SourceFile::new(path.display().to_string(), &bytes);
        ensure!(!source.has_bad_bytes, "{} is not UTF-8 text", source.name);
        let complain = |error: toml::de::Error| {
            anyhow!("{}: {}", source.place(error.span().map_or(0, |span| span.start)), error.message().trim_end())
        };
        // The version comes first, as a later format's keys would be blamed otherwise.
        match source.text.parse::<toml::Table>().map_err(complain)?.get("version").map(toml::Value::as_integer) {
            Some(Some(VERSION)) => {}
            Some(Some(other)) if other > VERSION => {
                bail!("{} has version {other}, which takes a newer seatrial", source.name)
            }
            Some(None) => bail!("{}: version must be the number {VERSION}, without quotes", source.name),
            _ => bail!("{} must start with `version = {VERSION}`", source.name),
        }
        let file: File = toml::from_str(&source.text).map_err(complain)?;
        file.defaults.check().with_context(|| format!("{}: [defaults]", source.name))?;
        ensure!(
            file.defaults.name.is_empty() && file.defaults.source.items().is_empty(),
            "{}: [defaults] can have no name and no source",
            source.name
        );
        let (releases, accepted) = Default::default();
        let mut config = Config { folder: folder.into(), defaults: file.defaults, releases, accepted, source };
        for release in file.release {
            let header = config.header(release.span());
            let place = config.source.place(header.start);
            config.add_release(Release { header, ..release.into_inner() }).context(place)?;
        }
        for accept in file.accept {
            let header = config.header(accept.span());
            let place = config.source.place(header.start);
            let acceptance = config.acceptance(accept.into_inner(), place.clone()).context(place)?;
            config.accepted.push((acceptance, header));
        }
        Ok(config)
    }

    /// The first word of a table, which holds none of its values.
    fn header(&self, table: Range<usize>) -> Range<usize> {
        let text = self.source.text.get(table.clone()).unwrap_or_default();
        table.start..table.start + text.find(['\r', '\n', '=']).unwrap_or(text.len())
    }

    /// Where a release starts in `source`; the top, if it is not there.
    pub fn header_of(&self, name: &str) -> Range<usize> {
        self.release(name).map(|release| release.header.clone()).unwrap_or_default()
    }

    fn add_release(&mut self, release: Release) -> Result<()> {
        ensure!(!release.name.is_empty() && !release.source.items().is_empty(), "a release needs a name and a source");
        ensure!(self.names().all(|name| name != release.name), "two releases are named {}", release.name);
        release.check()?;
        self.releases.push(release);
        Ok(())
    }

    fn acceptance(&self, Accept { rule, reason, release, object, path }: Accept, place: String) -> Result<Acceptance> {
        ensure!(Rule::named(&rule).is_some(), "there is no rule {rule:?}; `seatrial explain` lists them");
        ensure!(!reason.trim().is_empty(), "an acceptance needs a reason");
        if let Some(release) = &release {
            ensure!(self.names().any(|name| name == release), "there is no release {release:?}");
        }
        Ok(Acceptance { rule, reason, release, object, path, place })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.releases.iter().map(|release| &*release.name)
    }

    /// What a release was called in `former`: the same, or else the one name with its source that has gone since.
    pub fn name_in<'a>(&'a self, former: &'a Config, name: &'a str) -> Option<&'a str> {
        let source = self.release(name)?.source.items();
        let only_in = |one: &'a Config, other: &Config| -> Vec<&'a str> {
            let alike = one.releases.iter().filter(|release| release.source.items() == source);
            alike.map(|release| &*release.name).filter(|name| other.release(name).is_none()).collect()
        };
        match (&only_in(former, self)[..], only_in(self, former).len()) {
            _ if former.release(name).is_some() => Some(name),
            ([gone], 1) => Some(gone),
            _ => None,
        }
    }

    fn release(&self, name: &str) -> Option<&Release> {
        self.releases.iter().find(|release| release.name == name)
    }

    /// The flags for one release. Those of the command line come last, and so win. A former configuration has its `base`.
    pub fn arguments(&self, name: &str, given: &UpdateArgs, base: Option<&Base>) -> Result<UpdateArgs> {
        let release = self.release(name).context("there is no such release")?;
        let layers = [&self.defaults, release];
        let text = |field: fn(&Release) -> &Option<String>| layers.iter().rev().find_map(|layer| field(layer).clone());
        let flag =
            |field: fn(&Release) -> Option<bool>| layers.iter().rev().find_map(|layer| field(layer)) == Some(true);
        let list =
            |field: fn(&Release) -> &List| layers.iter().flat_map(move |layer| field(layer).items().iter().cloned());
        let paths = |field: fn(&Release) -> &List| {
            list(field).map(|path| if path.contains("://") { path.into() } else { self.folder.join(path) })
        };
        let mut args = given.clone();
        let rendering = &mut args.rendering;
        rendering.version = rendering.version.take().or(text(|it| &it.chart_version));
        rendering.repo = rendering.repo.take().or(text(|it| &it.repo));
        rendering.values.splice(..0, paths(|it| &it.values));
        rendering.set.splice(..0, list(|it| &it.set));
        rendering.set_string.splice(..0, list(|it| &it.set_string));
        rendering.api_versions.extend(list(|it| &it.api_versions));
        rendering.kustomize_flag.extend(list(|it| &it.kustomize_flags));
        // A chart in a repository is known by its version, and its name is no path.
        let is_reference = text(|it| &it.chart_version).is_some() || text(|it| &it.repo).is_some();
        let source =
            |(written, path): (String, PathBuf)| if is_reference && !path.exists() { written.into() } else { path };
        args.to = list(|it| &it.source).zip(paths(|it| &it.source)).map(source).collect();
        if let Some(file) = text(|it| &it.synced_by).filter(|_| args.synced_by.is_none()) {
            let path = self.folder.join(&file);
            let former = base.map(|base| base.file(&path)).transpose()?.flatten();
            args.synced_by = Some(input::synced_by(former.unwrap_or(path)).context(file)?);
        }
        // The name may be a path, and a release's name ends up in labels.
        let as_label =
            || name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "-");
        args.release = text(|it| &it.release_name).or(args.synced_by.is_none().then(as_label));
        args.namespace = args.namespace.or(text(|it| &it.namespace));
        args.field_manager = args.field_manager.or(text(|it| &it.field_manager));
        args.with = args.with.or(text(|it| &it.with).and_then(|name| applier(&name)));
        args.kube_version = args.kube_version.or(text(|it| &it.kube_version).and_then(|it| parse_version(&it).ok()));
        args.state.splice(..0, paths(|it| &it.state));
        args.profiles.profiles.splice(..0, paths(|it| &it.profiles));
        args.operator_version.splice(..0, list(|it| &it.operator_versions));
        args.force_conflicts |= flag(|it| it.force_conflicts);
        args.prune |= flag(|it| it.prune);
        args.helm_run.no_hooks |= flag(|it| it.no_hooks);
        args.helm_run.create_namespace |= flag(|it| it.create_namespace);
        Ok(args)
    }
}

impl Release {
    fn check(&self) -> Result<()> {
        if let Some(name) = self.with.as_ref().filter(|name| applier(name).is_none()) {
            let known: Vec<_> = Applier::ALL.iter().map(|applier| applier.name()).collect();
            bail!("with is {name:?}, and must be one of {}", known.join(", "));
        }
        if let Some(Err(expected)) = self.kube_version.as_deref().map(parse_version) {
            bail!("kube-version: {expected}");
        }
        let is_allowed = |flag: &String| KUSTOMIZE_FLAGS.contains(&flag.as_str());
        ensure!(
            self.kustomize_flags.items().iter().all(is_allowed),
            "kustomize-flags may hold only {}",
            KUSTOMIZE_FLAGS.join(" and ")
        );
        Ok(())
    }
}

fn applier(name: &str) -> Option<Applier> {
    Applier::ALL.iter().copied().find(|applier| applier.name() == name)
}
