use seatrial_model::{Path, apply};

use crate::forecast::Change;
use crate::report::{Action, Finding, Outcome, Severity};
use crate::rules::{Check, Rule};
use crate::views::{Indexed, disks, refusal};
use crate::words::listed;

pub(crate) const RULE: Rule = Rule {
    name: "one-way-door",
    summary: "Going back to the old version will not undo the update",
    explanation: "\
`helm rollback` and a reverted commit send the old manifests again. The server refuses those for a claim that has grown, a CRD
that has stored a new version, an object that has become immutable, and one that the applier creates anew. A database does not
open files that a newer version has upgraded, and what a migration did stays done. What is deleted has rules of its own.

It is a note. A plan with neither this nor a refusal can be undone as far as seatrial sees; what is refused on the way there is
mostly refused on the way back too. Take a backup first, and be ready to mend forwards.",
    check: Check::Each(check),
};

fn check(forecast: &Indexed<'_>, change: &Change<'_>) -> Option<Finding> {
    let (path, why, fix) =
        refused(forecast, change).or_else(|| upgraded(forecast, change)).or_else(|| migrated(forecast, change))?;
    let way = if change.applier().is_helm() && change.update.settings.controller().is_none() {
        "`helm rollback`"
    } else {
        "a revert"
    };
    let message = format!("{way} will not undo the update of {}", change.id);
    Some(Finding::new(Severity::Note, Outcome::Diverges, message).at(change, path).label("one way").why(why).fix(fix))
}

type Door = (Path, String, &'static str);

/// Sends the old manifest to the cluster that the update leaves.
fn refused(forecast: &Indexed<'_>, change: &Change<'_>) -> Option<Door> {
    if change.action == Action::Update && change.is_recreated() {
        return Some((
            Path::default(),
            "It is deleted and created again, and so it would be on the way back.".into(),
            "Choose the moment for both.",
        ));
    }
    // Other kinds take back whatever they took.
    let may_latch = matches!(
        &*change.id.kind,
        "PersistentVolumeClaim" | "PersistentVolume" | "CustomResourceDefinition" | "StorageClass"
    ) || change.after["immutable"].is_true()
        || change.id.is_custom() && forecast.after.definition(&change.id.group, &change.id.kind).is_some();
    let (old, new) =
        change.old.zip(change.new).filter(|_| change.action == Action::Update && may_latch && change.hook.is_none())?;
    let is_described = |it: &seatrial_model::compare::Difference| {
        it.path.is_under("metadata") || change.id.is_crd() && it.path.0.len() > 4
    };
    change.edits.iter().any(|it| !is_described(it)).then_some(())?;
    let run = apply::apply_regardless(
        &mut forecast.after.clone(),
        std::slice::from_ref(new),
        std::slice::from_ref(old),
        &change.update.settings,
    );
    let problem = run.attempts.into_iter().flat_map(|it| it.problems).next()?;
    let fix = match &*change.id.kind {
        "PersistentVolumeClaim" => "To go back later, keep the new size in the old version.",
        "CustomResourceDefinition" => "To go back later, keep the new version in the old CRD.",
        _ => "To go back later, keep this field as it is then, or create the object anew.",
    };
    let path = change.edits.iter().map(|it| &it.path).find(|it| !it.is_under("metadata"))?.clone();
    Some((path, format!("The server will refuse the old version: {}", refusal::sentence(&problem.path, &problem)), fix))
}

fn upgraded(forecast: &Indexed<'_>, change: &Change<'_>) -> Option<Door> {
    let disks = if change.action == Action::Update { disks::kept(forecast, change) } else { return None };
    disks.iter().find_map(|disk| {
        let [old, new] = disk.servers()?;
        // A step that fails on the way there has upgraded nothing.
        old.step_to(&new, "").is_none_or(|it| !it["certain"].is_true()).then_some(())?;
        let why = format!(
            "{} will have written its files. {}",
            new.name(),
            new.step_to(&old, "").filter(|_| old.version < new.version)?["why"].text()
        );
        Some((disk.users[1].path().field("image"), why, "Take a backup first; going back means restoring it."))
    })
}

fn migrated(forecast: &Indexed<'_>, change: &Change<'_>) -> Option<Door> {
    let runs = change.hook.as_ref().map_or(change.action == Action::Create, |it| it.runs());
    (change.id.kind == "Job" && runs && change.id.name.contains("migrat") && !change.update.old.is_empty())
        .then_some(())?;
    let [old, new] = [change.was_declared(), change.declared()]
        .map(|it| listed(forecast.containers(&change.id, it).map(|it| it.image())));
    let why = format!("By its name, it migrates data for {new}, and nothing migrates that back.");
    (old != new).then_some((
        Path::default(),
        why,
        "Take a backup first, unless the old version can run on the migrated data.",
    ))
}
