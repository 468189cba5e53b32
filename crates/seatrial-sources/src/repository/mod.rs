//! Finds the releases of a whole repository, and reads what a commit does to each.
//!
//! All that is read here may come from a pull request. So no file outside the repository is read, no command that it
//! names is run, and nothing is downloaded without consent.

mod addresses;
mod argo;
mod builder;
mod cache;
mod downloads;
mod fault;
mod flux;
mod go_template;
mod helmfile;
mod neighbourhood;
mod options;
mod outcome;
mod overlay;
mod package;
mod patterns;
mod render;
mod reporting;
mod revision;
mod schemaless;
mod tree;
mod unread;
mod workshop;

use std::path::Path;
use std::sync::{Arc, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use seatrial_plan::releases::{Gap, Standing};
use seatrial_plan::{Finding, Update};

pub(crate) use self::addresses::StandIn;
use self::builder::Builder;
use self::downloads::Downloads;
use self::fault::Fault;
pub(crate) use self::options::StatedCluster;
pub use self::options::{Found, Installation, Options};
use self::outcome::Outcome;
use self::revision::WorkTree;
use self::tree::{Blob, Tree};
use self::workshop::Workshop;
use crate::git::Base;
use crate::inputs::Inputs;
use crate::program;
use crate::reader::Reader;
use crate::release::Release;

/// What a commit does to a repository's clusters.
pub struct Commit {
    /// Cluster by cluster, in the order of applying.
    pub updates: Vec<Update>,
    pub inputs: Inputs,
    /// What is unknown of the commit as a whole.
    pub notes: Vec<Finding>,
}

pub fn read(base: &Base, options: Options) -> Result<Commit> {
    let named = options.roots.iter().chain(&options.installation.values);
    let stated = options.clusters.iter().flat_map(|it| it.installation.values.iter().chain([&it.root]));
    for path in named.chain(stated).filter(|path| base.has(Path::new(path))) {
        ensure!(
            base.led_elsewhere(Path::new(path)).is_none(),
            "a link on the way to {path} led elsewhere at {}, and a cluster starts at one path; plan it with --to",
            base.name()
        );
    }
    let (workshop, options) = open([base.name(), base.commit()], options)?;
    let old = workshop.work.at(base.commit(), base.name())?;
    let Outcome { mut updates, idle, reads, .. } = survey(&workshop, Some(&old), &options)?;
    // A report names at least one release.
    let idle = idle.filter(|_| updates.is_empty());
    updates.extend(idle.map(|mut root| {
        (root.standing, root.old) = (Standing::Stalled, Vec::new());
        root
    }));
    let is_whole = options.only.is_none() && options.roots.is_empty();
    let strays = Some(unread::manifests(&old, &workshop.work.tree, &reads)).filter(|it| is_whole && !it.is_empty());
    let gaps = strays.map(Gap::AppliedByNone).into_iter().chain(unread::submodules(&old, &workshop.work.tree));
    let notes = gaps.map(Finding::from).collect();
    let inputs = workshop.reader.finish(workshop.inputs.into_inner().unwrap_or_else(PoisonError::into_inner));
    Ok(Commit { updates, inputs, notes })
}

/// The releases of the work tree.
pub fn list(options: Options) -> Result<Vec<Found>> {
    let (workshop, options) = open(["HEAD"; 2], options)?;
    Ok(survey(&workshop, None, &options)?.found)
}

/// What each program syncs: as a plan from `old`, or else as a listing.
fn survey(workshop: &Workshop, old: Option<&Arc<Tree>>, options: &Options) -> Result<Outcome> {
    let trees = || old.into_iter().chain([&workshop.work.tree]);
    let is_helmfiles = |root: &str| trees().any(|tree| helmfile::starts_at(tree, root));
    let is_argos = |root: &str| !is_helmfiles(root) && trees().any(|tree| argo::starts_at(tree, root));
    let mut outcome = Outcome::default();
    if let Some(mut options) = options.keeping(|root| !is_helmfiles(root) && !is_argos(root)) {
        let roots = options.roots.iter_mut().chain(options.clusters.iter_mut().map(|it| &mut it.root));
        roots
            .filter(|root| workshop.work.tree.files.contains_key(*root))
            .for_each(|root| *root = tree::split(root).0.into());
        outcome = old.map_or_else(|| flux::list(workshop, &options), |old| flux::plan(workshop, old, &options))?;
    }
    if let Some(options) = options.keeping(is_argos) {
        outcome = outcome.join(argo::read(workshop, old, &options)?);
    }
    if let Some(options) = options.keeping(is_helmfiles) {
        let is_secondary = !outcome.clusters.is_empty() && options.stated().is_empty();
        outcome = outcome.join(helmfile::read(workshop, old, &options, is_secondary)?);
    }
    ensure!(
        !outcome.clusters.is_empty(),
        "this repository has no gotk-sync.yaml, no FluxInstance with a sync path that is in it, no Flux Kustomization that reads it, \
         no Argo CD Application and no helmfile.\n\
         Name where a cluster starts with --root, one release's new version with --to, or list the releases in seatrial.toml"
    );
    let is_found = outcome.idle.is_some() || !outcome.updates.is_empty() || !outcome.found.is_empty();
    match options.only.as_ref().filter(|_| !is_found) {
        Some(wanted) => bail!("this repository has no cluster {wanted}; it has {}", outcome.clusters.join(", ")),
        None => Ok(outcome),
    }
}

/// Also makes the paths of `options` those of the repository.
fn open([base, commit]: [&str; 2], mut options: Options) -> Result<(Workshop, Options)> {
    let work = WorkTree::find()?;
    let inner = |path: &mut String| {
        let whole = crate::git::resolved(&std::path::absolute(Path::new(".").join(&path))?);
        let names = whole.strip_prefix(&work.root).with_context(|| format!("{path} is outside the repository"))?.iter();
        *path = Vec::from_iter(names.map(|name| name.to_string_lossy())).join("/");
        anyhow::Ok(())
    };
    let at_base = |file: &String| {
        let mut path = file.clone();
        inner(&mut path).is_ok()
            && crate::git::ask(&work.root, &["cat-file", "-e", &format!("{commit}:{path}")]).is_ok()
    };
    for file in Vec::from_iter(options.installation.values.extract_if(.., |file| !at_base(file))) {
        let blob = Blob::holding(file.clone(), crate::text::bytes_of(Path::new(&file))?);
        Fault::of_syntax(&blob).map_or(Ok(()), |fault| Err(anyhow!(fault.reason())))?;
        seatrial_plan::deployed::merge(&mut options.installation.given, &blob.value());
    }
    let folders = options
        .addresses
        .stand_ins
        .iter_mut()
        .filter_map(|(_, it)| if let StandIn::Folder(path) = it { Some(path) } else { None });
    options
        .roots
        .iter_mut()
        .chain(&mut options.installation.values)
        .chain(options.clusters.iter_mut().flat_map(|it| it.installation.values.iter_mut().chain([&mut it.root])))
        .chain(folders)
        .try_for_each(inner)?;
    let servers = options.clusters.iter().map(|it| &it.server).chain([&options.server]);
    let releases = Vec::from_iter(servers.map(|server| Release { new: server.clone(), ..Release::default() }));
    let pull_flags = options.server.side.chart.fetch_flags.clone();
    let workshop = Workshop {
        work,
        base: base.into(),
        commit: commit.into(),
        builder: Builder::new(options.show_secrets),
        downloads: Downloads::new(options.may_download, options.addresses.clone(), pull_flags),
        reader: Reader::new(&releases, None, options.show_secrets)?,
        show_secrets: options.show_secrets,
        scratch: program::scratch()?,
        inputs: Default::default(),
        written: Default::default(),
        revisions: Default::default(),
    };
    Ok((workshop, options))
}
