//! Deployments, StatefulSets, DaemonSets and their older kin.

use crate::Value;
use crate::builtin::node::{Node, Write};
use crate::builtin::{formats, selector, validate};

/// What every controller of long-running pods asks of its selector and template.
pub(super) fn check_controller(spec: &Node<'_>, selector: &Value) {
    spec.field("selector").invalid_if(spec["selector"].is_zero(), "may not be empty");
    selector::check_selects_template(spec, selector);
    spec.field("template.spec.restartPolicy").among(&["Always"]);
    spec.field("template.spec.activeDeadlineSeconds").forbidden_if(true, "for pods that a controller keeps running");
}

fn is_nought(amount: &Value) -> bool {
    amount.as_int() == Some(0) || formats::percent(amount.text()) == Some(0)
}

pub(super) fn check_deployment(spec: &Node<'_>, _: &Write<'_>) {
    check_controller(spec, &spec["selector"]);
    let rolling = spec.field("strategy.rollingUpdate");
    rolling.forbidden_if(spec["strategy"]["type"].text() == "Recreate", "when the strategy's type is Recreate");
    let stuck = is_nought(&rolling["maxUnavailable"]) && is_nought(&rolling["maxSurge"]);
    rolling.field("maxUnavailable").invalid_if(stuck, "may not be 0 when maxSurge is 0");
    let deadline = spec.field("progressDeadlineSeconds");
    let too_soon = deadline.as_int() <= spec["minReadySeconds"].as_int().or(Some(0));
    deadline.invalid_if(too_soon, "must be more than minReadySeconds");
}

pub(super) fn check_daemon_set(spec: &Node<'_>, _: &Write<'_>) {
    check_controller(spec, &spec["selector"]);
    if spec["updateStrategy"]["type"].text() == "RollingUpdate" {
        let rolling = spec.field("updateStrategy.rollingUpdate");
        for (_, amount) in rolling.members() {
            amount.within(&(0..=i64::MAX));
            amount.is(formats::SHARE);
        }
        match (is_nought(&rolling["maxUnavailable"]), is_nought(&rolling["maxSurge"])) {
            (true, true) => rolling.field("maxUnavailable").invalid("may not be 0 when maxSurge is 0"),
            (false, false) => rolling.field("maxSurge").invalid("must be 0 unless maxUnavailable is 0"),
            _ => {}
        }
    }
}

pub(super) fn check_stateful_set(spec: &Node<'_>, write: &Write<'_>) {
    check_controller(spec, &spec["selector"]);
    let on_delete = spec["updateStrategy"]["type"].text() == "OnDelete";
    spec.field("updateStrategy.rollingUpdate").forbidden_if(on_delete, "when the strategy's type is OnDelete");
    if write.stored.is_some() {
        return;
    }
    if write.minor() >= 33 {
        spec.field("serviceName").is(formats::DNS_LABEL_OR_EMPTY);
    }
    for claim in spec.each("volumeClaimTemplates").filter(|_| write.minor() >= 34) {
        claim.field("metadata.name").required().is(formats::DNS_LABEL);
        let schema = write.cluster.catalog().schema("core.v1.PersistentVolumeClaimSpec");
        validate::walk(&claim.field("spec"), &schema, write);
    }
}
