//! Answers a plan's probes with dry runs.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use seatrial_model::apply::{Applier, Body, Settings};
use seatrial_plan::live::{Answer, Probe, Refusal, Server};

use super::objects::target;
use crate::client::{Client, Error, PatchType, WriteOptions};

/// Tries writes as the applier would make them. None is stored.
pub struct DryRuns<'a> {
    client: &'a Client,
    manager: String,
    force: bool,
    first_denial: OnceLock<String>,
}

/// The name under which the applier writes.
pub(crate) fn applier_manager(settings: &Settings) -> &str {
    match settings.field_manager {
        None if settings.applier == Applier::Kubectl => "kubectl-client-side-apply",
        _ => settings.manager(),
    }
}

/// Whether the user's roles forbid the request, as against a policy or a quota.
fn lacks_right(error: &Error) -> bool {
    error.is_forbidden() && error.to_string().contains(" cannot ") && error.to_string().contains("User \"")
}

impl<'a> DryRuns<'a> {
    pub fn new(client: &'a Client, settings: &Settings) -> DryRuns<'a> {
        let manager = applier_manager(settings).into();
        DryRuns { client, manager, force: settings.force_conflicts, first_denial: OnceLock::new() }
    }

    /// What the server said of the first write that the user has no right to make.
    pub fn denial(&self) -> Option<&str> {
        self.first_denial.get().map(String::as_str)
    }

    fn send(&self, probe: &Probe) -> Result<Answer, Error> {
        let Some(resource) = self.client.resource(&probe.object.api_version, &probe.object.id.kind)? else {
            return Ok(Answer::NoSuchKind);
        };
        let at = target(&resource, &probe.object.id);
        let options = WriteOptions { manager: &self.manager, force: self.force, dry_run: true, strict: probe.strict };
        let written = match &probe.body {
            Body::Create(object) => self.client.create(&at, object, &options),
            Body::Replace(object) => self.client.update(&at, object, &options),
            Body::Apply(manifest) => self.client.patch(&at, PatchType::Apply, manifest, &options),
            Body::StrategicPatch(patch) => self.client.patch(&at, PatchType::Strategic, patch, &options),
            Body::MergePatch(patch) => self.client.patch(&at, PatchType::Merge, patch, &options),
        };
        Ok(Answer::Stored(written?.object))
    }

    fn answer(&self, probe: &Probe) -> Answer {
        self.send(probe).unwrap_or_else(|error| match error.status() {
            _ if lacks_right(&error) => {
                self.first_denial.get_or_init(|| error.to_string());
                Answer::NotAllowed
            }
            // A webhook that is down refuses the real write too, and so does a merge that cannot be made.
            Some(status) if is_verdict(status.code, &status.message) => Answer::Refused(Refusal {
                code: status.code,
                message: status.message.clone(),
                fields: status.causes.iter().map(|cause| (cause.field.clone(), cause.message.clone())).collect(),
            }),
            _ => Answer::Unanswered(error.to_string()),
        })
    }
}

fn is_verdict(code: u16, message: &str) -> bool {
    match code {
        400 => !message.contains("does not support dry run"),
        409 => message.contains("Apply failed"),
        500 => message.contains("failed calling webhook") || message.contains("failed to create typed"),
        _ => matches!(code, 403 | 404 | 413 | 422),
    }
}

impl Server for DryRuns<'_> {
    /// Rights go by kind, namespace and verb, so one denial answers for all that share them.
    fn dry_run(&self, probes: &[Probe]) -> Vec<Answer> {
        let right = |probe: &Probe| {
            let id = &probe.object.id;
            (id.group.clone(), id.kind.clone(), id.namespace.clone(), std::mem::discriminant(&probe.body))
        };
        let mut seen = FxHashSet::default();
        let (scouts, mut rest): (Vec<usize>, Vec<usize>) =
            (0..probes.len()).partition(|at| seen.insert(right(&probes[*at])));
        let ask = |positions: Vec<usize>| {
            let answers = self.client.batch(&positions, |at| self.answer(&probes[*at]));
            positions.into_iter().zip(answers)
        };
        let mut answers: FxHashMap<usize, Answer> = ask(scouts).collect();
        let denied = answers.iter().filter(|(_, answer)| matches!(answer, Answer::NotAllowed));
        let denied: FxHashSet<_> = denied.map(|(at, _)| right(&probes[*at])).collect();
        rest.retain(|at| !denied.contains(&right(&probes[*at])));
        answers.extend(ask(rest));
        (0..probes.len()).map(|at| answers.remove(&at).unwrap_or(Answer::NotAllowed)).collect()
    }
}
