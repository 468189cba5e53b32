//! The report that every output format renders.

use rayon::prelude::*;
use seatrial_model::apply::Applier;
use seatrial_model::compare::Difference;
use seatrial_model::{ObjectId, Text, Value};

use crate::change::{Action, Change};
use crate::forecast::{Forecast, unfold_dumps};
use crate::route::Route;
use crate::{Finding, Outcome, Update, rules, secrets, workload};

/// What an update will do. Secret values are already hidden in it, unless the update asked to show them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    pub applier: Applier,
    /// The Kubernetes minor that was modelled: 34 for 1.34.
    pub minor: u32,
    pub objects: Vec<PlannedObject>,
    /// The objects that an operator made in a rehearsal.
    pub children: Vec<PlannedObject>,
    /// Worst first, and accepted ones last.
    pub findings: Vec<Finding>,
    /// Empty unless the plan joins several.
    pub releases: Vec<crate::PlannedRelease>,
    /// How `apply` would carry it out. A verification and a rehearsal have none.
    pub route: Option<Route>,
    /// Whether it says what is stored now, and not what an update will do.
    pub is_verification: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedObject {
    pub api_version: Text,
    pub id: ObjectId,
    pub action: Action,
    /// Whether it stays as it is only because the applier gives up over another object.
    pub blocked: bool,
    pub restarts: bool,
    pub diverges: bool,
    /// The stored object afterwards, or null.
    pub result: Value,
    /// The changes that reach the cluster: from before on the left to after on the right.
    pub edits: Vec<Difference>,
    /// Manifests to apply before the new one, in order, where its operator must not get all the changes at once.
    pub stages: Vec<Value>,
    /// For a Helm hook, the events at which this update runs it.
    pub hook: Option<Vec<Text>>,
}

pub fn plan(mut update: Update) -> Plan {
    unfold_dumps(&mut update);
    crate::snapshot::fill_in(&mut update);
    let forecast = Forecast::of(&update);
    let plan = Plan::of(&forecast);
    let trees = forecast.into_trees();
    // Freeing every tree takes as long as rendering the report, which need not wait for it.
    rayon::spawn(move || drop((trees, update)));
    plan
}

impl Plan {
    pub fn sort_findings(&mut self) {
        self.findings.sort_by_key(Finding::rank);
    }

    pub(crate) fn of(forecast: &Forecast<'_>) -> Plan {
        let (mut findings, objects) = rayon::join(
            || rules::check(forecast),
            || forecast.changes.par_iter().map(|change| planned(forecast, change)).collect(),
        );
        findings.retain_mut(|finding| {
            let change = finding.object.as_ref().and_then(|object| forecast.change(&object.id));
            let is_blocked = change.is_some_and(|change| forecast.is_blocked(change));
            if is_blocked && finding.outcome != Outcome::Unknown {
                finding.why =
                    format!("{} This run stops short of it; it comes once the refusal is fixed.", finding.why)
                        .trim()
                        .into();
            }
            !(is_blocked && finding.outcome == Outcome::Restarts)
        });
        findings.extend(forecast.update.findings.iter().cloned());
        crate::accept::by_annotation(forecast, &mut findings);
        findings.sort_by_key(Finding::rank);
        let route = if forecast.applier().is_controller() { Route::default() } else { Route::of(forecast, &findings) };
        route.offer(&mut findings);
        Plan {
            applier: forecast.applier(),
            minor: forecast.update.catalog.minor(),
            objects,
            children: Vec::new(),
            releases: Vec::new(),
            findings,
            route: Some(route),
            is_verification: false,
        }
    }
}

impl PlannedObject {
    /// An object of a verification, which changes nothing.
    pub(crate) fn as_stored(change: &Change<'_>, diverges: bool) -> PlannedObject {
        PlannedObject {
            api_version: change.api_version.clone(),
            id: change.id.clone(),
            action: if change.new.is_some() { Action::Unchanged } else { Action::Leave },
            blocked: false,
            restarts: false,
            diverges,
            result: change.before.clone(),
            edits: Vec::new(),
            stages: Vec::new(),
            hook: None,
        }
    }
}

fn planned(forecast: &Forecast<'_>, change: &Change<'_>) -> PlannedObject {
    let blocked = forecast.is_blocked(change);
    let mut object = PlannedObject {
        api_version: change.api_version.clone(),
        id: change.id.clone(),
        action: match change.action {
            _ if forecast.blockers.iter().any(|(id, _)| *id == change.id) => Action::Reject,
            Action::Delete if blocked => Action::Leave,
            _ if blocked => Action::Unchanged,
            action => action,
        },
        blocked,
        restarts: !blocked && workload::restarts(change),
        diverges: !blocked && change.diverges(),
        result: forecast.result(change),
        edits: if blocked { Vec::new() } else { change.edits.clone() },
        stages: forecast.operators().stages(&change.id).to_vec(),
        hook: None,
    };
    crate::hooks::describe(forecast, change, &mut object);
    crate::volatile::mask(forecast.update, change, &mut object.edits);
    if !forecast.update.show_secrets && secrets::is_secret(&change.id) {
        secrets::hide(&mut object);
    }
    object
}
