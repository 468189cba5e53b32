//! The JSON report. It has types of its own, so that no refactoring can change what programs read.

use anyhow::Result;
use rayon::prelude::*;
use seatrial_model::{ObjectId, Value};
use seatrial_plan::Plan;
use serde::Serialize;

use crate::input::Inputs;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    schema_version: u32,
    applier: &'a str,
    /// The minor that was modelled, such as `1.34`.
    kube_version: String,
    objects: Vec<Object<'a>>,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reference<'a> {
    api_version: &'a str,
    kind: &'a str,
    namespace: Option<&'a str>,
    name: &'a str,
}

#[derive(Serialize)]
struct Object<'a> {
    #[serde(flatten)]
    reference: Reference<'a>,
    action: &'a str,
    /// Whether it stays as it is only because the applier gives up over another object.
    blocked: bool,
    restarts: bool,
    diverges: bool,
    result: &'a Value,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: &'a str,
    outcome: &'a str,
    object: Option<Reference<'a>>,
    path: Option<String>,
    source: Option<Source<'a>>,
    /// What will happen, and why.
    message: String,
    fix: &'a str,
    evidence: &'a str,
}

#[derive(Serialize)]
struct Source<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

fn reference<'a>(api_version: &'a str, id: &'a ObjectId) -> Reference<'a> {
    Reference {
        api_version,
        kind: &id.kind,
        namespace: Some(&*id.namespace).filter(|namespace| !namespace.is_empty()),
        name: &id.name,
    }
}

pub fn render(plan: &Plan, inputs: &Inputs) -> Result<Vec<u8>> {
    let objects = plan.objects.iter().map(|object| Object {
        reference: reference(&object.api_version, &object.id),
        action: object.action.name(),
        blocked: object.blocked,
        restarts: object.restarts,
        diverges: object.diverges,
        result: &object.result,
    });
    let findings = plan.findings.par_iter().map(|finding| Finding {
        rule: finding.rule,
        severity: finding.severity.name(),
        outcome: finding.outcome.name(),
        object: finding.object.as_ref().map(|subject| reference(&subject.api_version, &subject.id)),
        path: finding.path.as_ref().map(ToString::to_string),
        source: finding.place.as_ref().and_then(|place| inputs.locate(place)).map(|at| Source {
            file: at.file,
            line: at.line,
            column: at.column,
        }),
        message: format!("{}. {}", finding.message, finding.why).trim_end().into(),
        fix: &finding.fix,
        evidence: finding.evidence.name(),
    });
    let report = Report {
        schema_version: 1,
        applier: plan.applier.name(),
        kube_version: format!("1.{}", plan.minor),
        objects: objects.collect(),
        findings: findings.collect(),
    };
    let mut bytes = serde_json::to_vec(&report)?;
    bytes.push(b'\n');
    Ok(bytes)
}
