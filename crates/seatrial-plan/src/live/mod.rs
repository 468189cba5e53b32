//! What changes when the state is read from a cluster: it is complete, it says who wrote what, and the server can be
//! asked.

mod authorship;
mod confirm;
mod progress;
mod verify;
mod wanted;

use rustc_hash::FxHashSet;
use seatrial_model::apply::{self, LAST_APPLIED, Manifest};
use seatrial_model::{Cluster, ObjectId, Text, Value};

pub(crate) use authorship::attribute;
pub use confirm::{Answer, Probe, Refusal, Server};
pub use progress::{Progress, progress};
pub use verify::verify;
pub use wanted::{Listing, surroundings};

use crate::change::Change;
use crate::forecast::Forecast;
use crate::route::Caveat;
use crate::{Evidence, Finding, Outcome, Plan, Update, rules};

/// What was learned of a cluster, beside its objects. A declared object that is in neither the state nor `unreadable`
/// does not exist.
#[derive(Clone, Default)]
pub struct Live {
    /// Objects of the update that the user may not read.
    pub unreadable: Vec<ObjectId>,
    /// Kinds that could not be listed, each with where: `in shop`, or nothing for the whole cluster.
    pub unlisted: Vec<(Text, String)>,
    pub missing_namespaces: Vec<Text>,
    /// The group and name of each declared kind that the server does not have.
    pub missing_kinds: Vec<(Text, Text)>,
    pub release: Release,
    /// The objects that an interrupted `apply` set out to delete, as they were.
    pub backups: Vec<Value>,
    /// Those of them that are gone and not yet replaced. The state holds their backups.
    pub half_replaced: Vec<ObjectId>,
}

/// What is known of Helm's record.
#[derive(Clone, Default, PartialEq)]
pub enum Release {
    /// The old side is from the record, or there is none.
    #[default]
    Read,
    Unreadable,
    /// Its last revision has this status, and Helm will not start another.
    Busy(String),
}

impl Live {
    pub(crate) fn could_not_list(&self, kind: &str) -> bool {
        self.unlisted.iter().any(|(unlisted, _)| unlisted == kind)
    }
}

/// Plans an update whose state was read from a cluster, and has `server` confirm each write by a dry run.
pub fn plan(mut update: Update, server: Option<&impl Server>) -> Plan {
    recall_old(&mut update);
    let mut forecast = Forecast::of(&update);
    let confirmed = server.map(|server| confirm::run(&mut forecast, server)).unwrap_or_default();
    let mut plan = Plan::of(&forecast);
    for finding in
        plan.findings.iter_mut().filter(|it| it.evidence == Evidence::Model && it.outcome != Outcome::Unknown)
    {
        if finding.object.as_ref().is_some_and(|object| confirmed.contains(&object.id)) {
            finding.evidence = Evidence::Server;
        }
    }
    plan
}

/// Makes the old side what the applier remembers. Of what was given, only Helm's record and dropped objects stay.
fn recall_old(update: &mut Update) {
    let (settings, live) = (&update.settings, update.live.clone().unwrap_or_default());
    let mut stored = Cluster::new(update.catalog);
    stored.expect(update.state.iter().map(|it| &it.object), update.new.iter().map(|it| &it.object));
    apply::load_state(&mut stored, &update.state, &settings.namespace);
    let identify = |manifest: &Manifest| stored.identify(&manifest.object, &settings.namespace);
    if settings.applier.is_helm() && live.release != Release::Unreadable {
        return;
    }
    let declared: FxHashSet<ObjectId> = update.new.iter().map(identify).collect();
    update.old.retain(|manifest| !declared.contains(&identify(manifest)));
    let mut seen = FxHashSet::default();
    for manifest in &update.new {
        let id = identify(manifest);
        let annotated = |object: &Value| Value::from_json(object["metadata"]["annotations"][LAST_APPLIED].text()).ok();
        let applied = || stored.authors(&id)?.applied_by(settings.manager());
        let remembered = match stored.get(&id) {
            None => live.unreadable.contains(&id).then(|| manifest.object.clone()),
            // With no record, the least that is claimed is that nothing was dropped.
            Some(_) if settings.applier.is_helm() => applied().or_else(|| Some(manifest.object.clone())),
            Some(object) if settings.is_server_side(&manifest.object) => applied().or_else(|| annotated(object)),
            Some(object) => annotated(object),
        };
        if let Some(mut object) = remembered.filter(|_| seen.insert(id.clone())) {
            // A tool that copies objects copies the annotation too, with the name that it had.
            object.set("kind", id.kind.clone());
            object.set_default("apiVersion", manifest.object["apiVersion"].clone());
            object.entry("metadata").set("name", id.name.clone());
            object.entry("metadata").set("namespace", id.namespace.clone());
            let mut old = Manifest::new(object, usize::MAX - update.old.len());
            old.in_crds_folder = manifest.in_crds_folder;
            update.old.push(old);
        }
    }
}

/// What stops `apply` whatever the objects hold: a step cannot be checked, or Helm will not start.
pub(crate) fn obstacles(forecast: &Forecast<'_>, findings: &[Finding]) -> Vec<Caveat> {
    let Some(live) = &forecast.update.live else { return Vec::new() };
    let is_blind = !live.unreadable.is_empty() || live.release == Release::Unreadable;
    let stops = |finding: &&Finding| {
        finding.rule == rules::cluster_busy::RULE.name || is_blind && finding.rule == rules::not_readable::RULE.name
    };
    findings.iter().filter(stops).map(Caveat::from).collect()
}

/// The object as it was before an interrupted `apply` deleted it.
pub(crate) fn backup<'a>(forecast: &'a Forecast<'_>, change: &Change<'_>) -> Option<&'a Value> {
    forecast.update.live.as_ref()?.backups.iter().find(|backup| ObjectId::of(backup) == change.id)
}

pub(crate) fn is_half_replaced(forecast: &Forecast<'_>, change: &Change<'_>) -> bool {
    forecast.update.live.as_ref().is_some_and(|live| live.half_replaced.contains(&change.id))
}

/// Whether an interrupted `apply` left work on this object that the applier would not do.
pub(crate) fn is_interrupted(forecast: &Forecast<'_>, change: &Change<'_>) -> bool {
    let was_replaced = change.id.is("apps", "StatefulSet") && backup(forecast, change).is_some();
    let is_unclaimed = forecast.server_side && change.has_our_claim;
    was_replaced || is_unclaimed || is_half_replaced(forecast, change)
}
