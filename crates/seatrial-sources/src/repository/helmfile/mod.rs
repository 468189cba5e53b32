//! The releases of a repository's helmfiles, as the real helmfile lists them. Each environment is a cluster.

mod clusters;
mod confinement;
mod copy;
mod release;
mod roots;
mod step;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use seatrial_model::apply::Applier;
use seatrial_model::{Path, object};
use seatrial_plan::releases::{Hindrance, Identity, Standing};
use seatrial_plan::{Place, Update};

use self::clusters::Cluster;
use self::copy::Copy;
use self::release::{Content, Release};
use self::step::{Passage, cluster_of, name_of};
use super::fault::Fault;
use super::neighbourhood;
use super::options::{Found, Options};
use super::outcome::Outcome;
use super::reporting::Reporter;
use super::tree::{self, Tree};
use super::workshop::Workshop;
use crate::account::is_named_like_values;
use crate::chart::Helm;
use crate::program;

pub fn starts_at(tree: &Tree, root: &str) -> bool {
    roots::at(tree, root).is_some()
}

/// A plan from `old`, or else a listing. Where it `is_secondary`, a controller syncs the repository too.
pub fn read(workshop: &Workshop, old: Option<&Arc<Tree>>, options: &Options, is_secondary: bool) -> Result<Outcome> {
    let trees = Vec::from_iter(old.into_iter().chain([&workshop.work.tree]).cloned());
    let mut all = clusters::find(&trees, options);
    // There a helmfile mostly installs the controller, once.
    all.retain(|it| !is_secondary || !["bootstrap", "setup", "talos"].iter().any(|name| it.root.contains(name)));
    let mut outcome = Outcome { clusters: all.iter().map(|it| it.name.clone()).collect(), ..Outcome::default() };
    let is_edited = |folder: &str| old.is_none_or(|old| !old.has_same_files(&workshop.work.tree, folder));
    let is_beside = |it: &Cluster| is_secondary && !is_edited(tree::split(&it.root).0);
    all.retain(|it| options.wants(&it.name, &it.root) && !(is_beside(it) && program::find("helmfile").is_none()));
    let Some(first) = all.first() else { return Ok(outcome) };
    let copies = program::each(&trees, |tree| Copy::of(tree, options.trusts_helmfile, options.show_secrets));
    if let Some(Err(fault)) = copies.iter().find(|copy| copy.is_err() && !is_secondary) {
        bail!("{}: {}", first.root, fault.reason());
    }
    let releases_of = |&(cluster, side): &(&Cluster, usize)| {
        let copy = copies[side].as_ref().map_err(|fault| Fault::Unknown(fault.reason()))?;
        let root = roots::at(&copy.tree, if side + 1 < copies.len() { &cluster.former_root } else { &cluster.root });
        root.map_or(Ok(Vec::new()), |root| release::all(workshop, copy, &root, &cluster.environment))
    };
    let sides = program::each(
        &Vec::from_iter(all.iter().flat_map(|cluster| (0..copies.len()).map(move |side| (cluster, side)))),
        releases_of,
    );
    let unset = BTreeSet::from_iter(
        copies.iter().flatten().filter(|_| is_edited("")).flat_map(|copy| copy.unset.iter().map(String::as_str)),
    );
    let apis = neighbourhood::apis_named_in(&trees);
    for (cluster, sides) in all.iter().zip(sides.chunks(copies.len())) {
        outcome.reads.extend(sides.iter().flatten().flatten().flat_map(|it| &it.reads).map(|blob| blob.name.clone()));
        let [old, new] = sides else {
            outcome.found.extend(sides.iter().flat_map(|side| found(workshop, cluster, side)));
            continue;
        };
        if is_beside(cluster) && old.is_err() && new.is_err() {
            continue;
        }
        let applier = cluster
            .server
            .applier
            .filter(|it| it.is_helm())
            .or_else(|| Helm::find(None).ok()?.applier().ok())
            .unwrap_or(Applier::Helm3);
        let (mut blank, mut server) = (workshop.blank(&cluster.server, applier)?, cluster.server.clone());
        let (state, notes) = (std::mem::take(&mut blank.state), std::mem::take(&mut blank.findings));
        server.api_versions.extend(apis.iter().cloned());
        let passage = Passage { workshop, server: &server, applier, cluster: &cluster.name, blank: &blank };
        let mut updates = vec![of_root(
            &passage,
            cluster,
            [old, new],
            &Vec::from_iter(unset.iter().copied().filter(|_| !is_beside(cluster))),
        )];
        updates.extend(new.iter().flat_map(|new| passage.updates(old.as_deref().unwrap_or_default(), new)));
        updates[0].state = state;
        outcome.add(updates, notes);
    }
    // helmfile does not say which values of environments it has read, so any may be behind a change.
    let files = trees.iter().flat_map(|tree| &tree.files).filter(|_| !outcome.updates.is_empty());
    let values = Vec::from_iter(files.filter(|(path, _)| is_named_like_values(path.as_ref())));
    outcome.reads.extend(values.into_iter().map(|(_, blob)| blob.name.clone()));
    Ok(outcome)
}

/// What is to be said of the helmfile itself. `unset` are the variables that it reads in vain.
fn of_root(
    passage: &Passage<'_>,
    cluster: &Cluster,
    [old, new]: [&Result<Vec<Release>, Fault>; 2],
    unset: &[&str],
) -> Update {
    let (workshop, mut update) = (passage.workshop, passage.blank.clone());
    let tree = &workshop.work.tree;
    let file = tree
        .files
        .get(&cluster.root)
        .or_else(|| tree.below(&cluster.root).next().map(|(_, blob)| blob))
        .cloned()
        .unwrap_or_default();
    let controller = workshop.made_at(
        object! {"kind": "Helmfile", "metadata": object! {"name": &*cluster.root}},
        &workshop.place(&file.line(1)),
    );
    let (reporter, name) = (Reporter { workshop, controller: &controller }, format!("Helmfile/{}", cluster.root));
    let place = Some(Place::of(&controller, &Path::default()));
    update.identity =
        Identity { listed_as: Some(name.clone()), name, cluster: Some(cluster.name.clone()), parent: None, place };
    update.standing = Standing::Bystander;
    match (old, new) {
        (Ok(_), Ok(_)) if unset.is_empty() => {}
        (Ok(_), Ok(_)) => {
            let why = format!(
                "It is read as if {} were not set. With --trust-helmfile it sees your environment.",
                unset.join(", ")
            );
            reporter.report(&mut update, Hindrance::PartlyRead { why }, None);
        }
        (Err(fault), Ok(_)) => reporter.report(&mut update, Hindrance::Mended { error: fault.reason() }, None),
        (Ok(_), Err(fault)) | (_, Err(fault @ Fault::NoProgram(_))) => {
            reporter.report_fault(&mut update, fault, false, Vec::new())
        }
        (Err(_), Err(fault)) => reporter.report(&mut update, Hindrance::RootUnread { why: fault.reason() }, None),
    }
    // It must not be taken for a second copy of one of its releases.
    update.settings.release = format!("helmfile {}", cluster.name).into();
    update
}

fn found(workshop: &Workshop, cluster: &Cluster, releases: &Result<Vec<Release>, Fault>) -> Vec<Found> {
    let of_cluster = Found { cluster: Some(cluster.name.clone()), kind: "Release".into(), ..Found::default() };
    let all = match releases {
        Ok(releases) => Vec::from_iter(releases),
        Err(fault) => {
            return vec![Found {
                name: cluster.root.clone(),
                id: format!("Helmfile/{}", cluster.root),
                unplanned: Some(fault.reason()),
                ..of_cluster
            }];
        }
    };
    program::each(&all, |release| {
        let [_, namespace, name] = release.target();
        let lack = match &release.content {
            _ if !release.is_installed() => Some(Fault::Unknown("It has `installed: false`.".into())),
            Ok(Content::Chart(chart)) => chart.package.lack(&workshop.downloads),
            Ok(Content::Built(job)) => job.fault.clone(),
            Err(fault) => Some(fault.clone()),
        };
        Found {
            cluster: Some(cluster_of(&cluster.name, release, &all)),
            kind: of_cluster.kind.clone(),
            namespace: Some(namespace.into()),
            name: name.into(),
            id: name_of(release),
            unplanned: lack.as_ref().map(Fault::reason),
            ..Found::default()
        }
    })
}
