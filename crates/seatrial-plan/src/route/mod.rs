//! The ordered steps that take the cluster to what a fresh install would store.
//!
//! The user's applier always runs, once. Steps before it prepare what it would get wrong, and steps after it finish.

#[doc(hidden)]
pub mod fallout;
mod findings;
mod foundation;
mod neighbours;
mod replace;
mod search;
mod ways;

use rustc_hash::FxHashSet;
use seatrial_model::apply::{Applier, Fate};
use seatrial_model::compare::Difference;
use seatrial_model::custom::defined_kind;
use seatrial_model::{Author, ObjectId, Value};

#[doc(hidden)]
pub use crate::forecast::target::HELD;
use crate::forecast::{Change, interrupted};
pub use crate::report::route::{Caveat, MANAGER, Op, Route, Step, Work};
use crate::report::{Action, Evidence, Finding, Outcome, Severity};
use crate::rules::Rule;
use crate::rules::crd::{crd_deleted, stale_crd};
use crate::rules::helm::{not_owned, value_garbled, value_ignored};
use crate::rules::live::{cluster_busy, not_readable};
use crate::rules::merge::dropped_by_gate;
use crate::rules::merge::{drift_overwritten, stale_default};
use crate::rules::refusal::{immutable_field, invalid_after_merge};
use crate::update::Release;
use crate::views::Indexed;
use crate::words;
use findings::Findings;

/// The rules whose findings a route can solve, and whose fixes do not count on one.
const SOLVED: &[&Rule] = &[
    &crd_deleted::RULE,
    &immutable_field::RULE,
    &invalid_after_merge::RULE,
    &not_owned::RULE,
    &stale_crd::RULE,
    &stale_default::RULE,
];

pub(crate) fn may_solve(finding: &Finding) -> bool {
    SOLVED.iter().any(|rule| rule.name == finding.rule)
}

impl Step {
    fn on(change: &Change<'_>, op: Op, summary: String) -> Step {
        Step { summary, work: Work::On(change.subject(), op) }
    }
}

impl Route {
    /// Adds to the fix of each finding that this route gets past.
    pub(crate) fn offer<'a>(&self, findings: impl Iterator<Item = &'a mut Finding>) {
        let handled: FxHashSet<_> = self.steps.iter().filter_map(Step::object).map(|object| &object.id).collect();
        let deletions = self.steps.iter().filter(|step| matches!(step.work, Work::On(_, Op::Delete { .. })));
        let replaced: FxHashSet<_> = deletions.filter_map(Step::object).map(|object| &object.id).collect();
        let is_solved = |finding: &&mut Finding| {
            may_solve(finding) && finding.object.as_ref().is_some_and(|object| handled.contains(&object.id))
        };
        for finding in findings.filter(is_solved) {
            let space = if finding.fix.contains('\n') { '\n' } else { ' ' };
            let way = match finding.object.as_ref().is_some_and(|object| replaced.contains(&object.id)) {
                true => "deletes it and creates it anew; a plain revert or rollback may then be refused too",
                false => "sees to it",
            };
            finding.fix = format!("{}{space}Or run `seatrial apply`, whose route {way}.", finding.fix);
        }
    }

    /// The route of a forecast of one release. A controller's has no steps.
    pub(crate) fn for_release(forecast: &Indexed<'_>, all: &[Finding]) -> Route {
        if forecast.sole().applier().is_controller() {
            return Route::default();
        }
        let (findings, blockers) = (&Findings::of(all), &forecast.sole().blockers);
        let mut draft = Draft { obstacles: cluster_obstacles(forecast, all), ..Draft::default() };
        draft.obstacles.extend(failing_hooks(forecast).map(|hook| findings.blame(Some(hook))));
        if !blockers.is_empty() {
            draft.obstacles.extend(blockers.iter().map(|(id, _)| findings.blame(forecast.change(id))));
        } else if draft.obstacles.is_empty() && needs_search(forecast) {
            draft = search::run(forecast, findings);
        }
        let Draft { mut before, after, mut risks, obstacles, spared } = draft;
        if !obstacles.is_empty() {
            return Route { obstacles, server_side: forecast.sole().server_side, ..Route::default() };
        }
        let is_spared = |finding: &Finding| finding.object.as_ref().is_some_and(|it| spared.contains(&it.id));
        let harms = all.iter().filter(|finding| is_harm(forecast, finding) && !is_spared(finding));
        risks.extend(replace::data_lost(forecast, findings, &before));
        risks.extend(harms.map(Caveat::from));
        risks.extend(forecast.changes.iter().filter_map(|change| shared_value_lost(forecast, change)));
        // Verification would fail over them, whether or not they are new.
        let is_dropped = |finding: &&Finding| finding.rule == dropped_by_gate::RULE.name;
        risks.extend(all.iter().filter(is_dropped).filter(|_| forecast.sole().update.live.is_some()).map(Caveat::from));
        before.push(applier_step(forecast));
        before.extend(after);
        Route { steps: before, obstacles, risks, server_side: forecast.sole().server_side }
    }
}

/// A route, or one object's part of it, in the making.
#[derive(Default)]
struct Draft {
    /// The steps on either side of the applier's run.
    before: Vec<Step>,
    after: Vec<Step>,
    risks: Vec<Caveat>,
    obstacles: Vec<Caveat>,
    /// Objects that the plain run would delete, and this one keeps.
    spared: FxHashSet<ObjectId>,
}

impl Draft {
    fn absorb(&mut self, other: Draft) {
        self.before.extend(other.before);
        self.after.extend(other.after);
        self.risks.extend(other.risks);
        self.obstacles.extend(other.obstacles);
        self.spared.extend(other.spared);
    }
}

/// Whether a finding tells of harm that comes with the new version itself, by whatever route.
fn is_harm(forecast: &Indexed<'_>, finding: &Finding) -> bool {
    // Stages keep apart what clashes. They do not make an operator heed a field.
    let is_staged = || {
        finding.outcome != Outcome::Diverges
            && finding.object.as_ref().is_some_and(|it| !stages(forecast, &it.id).is_empty())
    };
    finding.severity == Severity::Error
        && (finding.outcome == Outcome::Destroys
            || [value_garbled::RULE.name, value_ignored::RULE.name].contains(&finding.rule)
            || finding.evidence == Evidence::Profile && !is_staged())
}

/// A value that the manifest drops while another manager still applies it. A patch takes it from both.
fn shared_value_lost(forecast: &Indexed<'_>, change: &Change<'_>) -> Option<Caveat> {
    let is_dropped = |edit: &&Difference| edit.right.is_null() && change.used_to_declare(&edit.path);
    let mut dropped = change.edits.iter().filter(is_dropped).peekable();
    dropped.peek().filter(|_| !forecast.sole().server_side)?;
    let authors = forecast.before.authors(&change.id)?;
    let is_other = |author: &Author<'_>| author.applies && author.manager != forecast.sole().update.settings.manager();
    let (path, other) =
        dropped.find_map(|edit| Some((&edit.path, authors.of(&edit.path).into_iter().find(is_other)?)))?;
    let reason = format!("{} will lose {path}, which the field manager {} also applies", change.id, other.manager);
    Some(Caveat { rule: drift_overwritten::RULE.name, object: Some(change.subject()), reason })
}

fn stages<'a>(forecast: &'a Indexed<'_>, id: &ObjectId) -> &'a [Value] {
    forecast.operators().stages(id)
}

fn needs_search(forecast: &Indexed<'_>) -> bool {
    let is_troubled = |change: &Change<'_>| {
        change.action == Action::Reject
            || change.diverges()
            || foundation::comes_with_resources(forecast, change)
            || !stages(forecast, &change.id).is_empty()
            || interrupted::is_interrupted(forecast, change)
    };
    forecast.changes.iter().filter(|change| is_declared(change)).any(is_troubled)
}

/// Helm would stop at them, with the route half done. One whose CRD is in the update is given the benefit of that CRD.
fn failing_hooks<'a>(forecast: &'a Indexed<'_>) -> impl Iterator<Item = &'a Change<'a>> {
    let crds = forecast.changes.iter().filter(|change| change.id.is_crd());
    let defined: FxHashSet<_> = crds.map(|crd| defined_kind(&crd.fresh)).collect();
    forecast.changes.iter().filter(move |change| {
        change.hook.as_ref().is_some_and(|hook| hook.runs() && !hook.problems.is_empty())
            && !defined.contains(&(&*change.id.group, &*change.id.kind))
    })
}

fn is_declared(change: &Change<'_>) -> bool {
    change.new.is_some() && change.fate() != Some(Fate::Hook)
}

fn applier_step(forecast: &Indexed<'_>) -> Step {
    let is_dropped = |change: &&Change<'_>| change.action == Action::Delete && change.new.is_none();
    let dropped: Vec<_> = forecast.changes.iter().filter(is_dropped).map(Change::subject).collect();
    let command = match forecast.sole().applier() {
        Applier::Kubectl => "kubectl apply",
        Applier::ServerSide => "kubectl apply --server-side",
        _ => "helm upgrade --install",
    };
    let names = words::listed(dropped.iter().map(|object| &object.id));
    let summary =
        if dropped.is_empty() { format!("Run `{command}`") } else { format!("Run `{command}`, deleting {names}") };
    Step { summary, work: Work::RunApplier { dropped } }
}

/// What stops `apply` whatever the objects hold: a step cannot be checked, or Helm will not start.
fn cluster_obstacles(forecast: &Indexed<'_>, findings: &[Finding]) -> Vec<Caveat> {
    let Some(live) = &forecast.sole().update.live else { return Vec::new() };
    let is_blind = !live.unreadable.is_empty() || live.release == Release::Unreadable;
    let stops = |finding: &&Finding| {
        finding.rule == cluster_busy::RULE.name || is_blind && finding.rule == not_readable::RULE.name
    };
    findings.iter().filter(stops).map(Caveat::from).collect()
}
