//! Builds a plan: forecasts the update, runs the rules, and finds a route.

use rayon::prelude::*;
use seatrial_model::Value;

use crate::forecast::{Change, hooks, unfold_dumps, volatile};
use crate::report::route::Route;
use crate::report::{Action, Finding, Outcome, Plan, PlannedObject, Severity, secrets};
use crate::update::{Standing, Update, copies};
use crate::views::{Indexed, rollout};
use crate::{accept, calibration, rules, snapshot};

pub fn plan(mut update: Update) -> Plan {
    unfold_dumps(&mut update);
    snapshot::fill_in(std::slice::from_mut(&mut update));
    let (plan, trees) = calibration::forecast_one(
        &mut update,
        |_| Default::default(),
        |forecast| {
            let plan = Plan::of(&Indexed::of(&forecast));
            (plan, forecast.into_trees())
        },
    );
    let plan = plan.without(copies(std::slice::from_ref(&update)));
    // Freeing every tree takes as long as rendering the report, which need not wait for it.
    rayon::spawn(move || drop((trees, update)));
    plan
}

impl Plan {
    /// The plan of a forecast of one release.
    pub(crate) fn of(forecast: &Indexed<'_>) -> Plan {
        let (update, (mut findings, objects)) = (forecast.sole().update, judge(forecast));
        let route = Route::for_release(forecast, &findings);
        // `apply` carries out no rollback.
        route.offer(findings.iter_mut().filter(|_| !update.settings.rolls_back()));
        Plan { objects, findings, route: Some(route), ..Plan::empty(update.settings.applier, update.catalog.minor()) }
    }
}

/// The findings, worst first, and one object for each change.
pub(crate) fn judge(forecast: &Indexed<'_>) -> (Vec<Finding>, Vec<PlannedObject>) {
    let (mut findings, objects) = rayon::join(
        || rules::check(forecast),
        || forecast.changes.par_iter().map(|change| planned(forecast, change)).collect(),
    );
    findings.retain_mut(|finding| {
        let change = finding.object.as_ref().and_then(|object| {
            let own = finding.turn.and_then(|turn| forecast.change_in(&forecast.turns[turn], &object.id));
            own.or_else(|| forecast.change(&object.id))
        });
        finding.turn = finding.turn.or(change.map(|change| change.turn));
        if finding.turn.is_some_and(|turn| forecast.turns[turn].update.synced.is_guess) {
            doubt(finding);
        }
        let is_blocked = change.is_some_and(|change| forecast.is_blocked(change));
        if is_blocked && finding.outcome != Outcome::Unknown {
            finding.why = format!("{} This run stops short of it; it comes once the refusal is fixed.", finding.why)
                .trim()
                .into();
        }
        !(is_blocked && finding.outcome == Outcome::Restarts)
    });
    for (number, turn) in forecast.turns.iter().enumerate().filter(|(_, it)| it.update.standing != Standing::Bystander)
    {
        findings.extend(turn.update.findings.iter().map(|it| Finding { turn: Some(number), ..it.clone() }));
    }
    accept::by_annotation(forecast, &mut findings);
    findings.sort_by_key(Finding::rank);
    (findings, objects)
}

/// Lowers a finding about a release that was rendered without some of its values, which may well prevent it.
fn doubt(finding: &mut Finding) {
    if finding.severity != Severity::Note {
        finding.severity = if finding.severity == Severity::Error { Severity::Warning } else { Severity::Note };
        finding.why = format!("{} That holds unless the values that are not known prevent it.", finding.why);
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
            cluster: None,
        }
    }
}

fn planned(forecast: &Indexed<'_>, change: &Change<'_>) -> PlannedObject {
    let blocked = forecast.is_blocked(change);
    let mut object = PlannedObject {
        api_version: change.api_version.clone(),
        id: change.id.clone(),
        action: match change.action {
            _ if forecast.turn_of(change).blockers.iter().any(|(id, _)| *id == change.id) => Action::Reject,
            Action::Delete if blocked => Action::Leave,
            _ if blocked => Action::Unchanged,
            // It is written, though the server keeps nothing of what is new.
            Action::Unchanged if change.lost().any(|path| change.is_newly_declared(&path)) => Action::Update,
            action => action,
        },
        blocked,
        restarts: !blocked && rollout::restarts(change),
        diverges: !blocked && change.diverges(),
        result: result(forecast, change),
        edits: if blocked { Vec::new() } else { change.edits.clone() },
        stages: forecast.operators().stages(&change.id).to_vec(),
        hook: None,
        cluster: None,
    };
    hooks::describe(forecast, change, &mut object);
    volatile::mask(change.update, change, &mut object.edits);
    if !change.update.show_secrets && secrets::is_secret(&change.id) {
        secrets::hide(&mut object);
    }
    object
}

/// What is stored in the end. Of several releases that have one object, the last decides that.
fn result(forecast: &Indexed<'_>, change: &Change<'_>) -> Value {
    let is_writer = |other: &&Change<'_>| other.turn > change.turn && forecast.result(other) != other.before;
    forecast.result(forecast.rivals(change).filter(is_writer).last().unwrap_or(change))
}
