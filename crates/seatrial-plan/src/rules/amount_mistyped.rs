use seatrial_model::{Path, Quantity, Value};

use super::{Check, Rule};
use crate::change::{Action, Change, value_at};
use crate::forecast::Forecast;
use crate::words::{listed, plain};
use crate::{Finding, Outcome, Severity, workload};

pub(crate) const RULE: Rule = Rule {
    name: "amount-mistyped",
    summary: "An amount of memory or storage is a few bytes",
    explanation: "\
The suffix `m` means thousandths, so `memory: 512m` is half a byte, and `memory: 512` is 512 bytes. The server stores
both. No container starts under such a limit, a pod with such a request is placed as if it needed nothing, and one with
such a bound on its disk is evicted. An amount that the old version had too is not reported.

Write `512Mi` or `512M`.",
    check: Check::Each(check),
};

/// One mebibyte, in billionths of a byte.
const PLAUSIBLE: i128 = (1 << 20) * 1_000_000_000;

fn check(_: &Forecast<'_>, change: &Change<'_>) -> Option<Finding> {
    let template = workload::template_field(&change.id)?;
    if change.action != Action::Create && change.edits.iter().all(|edit| edit.path.last_field() == "image") {
        return None;
    }
    let mut mistyped = Vec::new();
    let mut look = |written: &Value, is_bound: bool, path: &dyn Fn() -> Path| {
        let is_tiny = Quantity::of(written).is_some_and(|amount| (1..PLAUSIBLE).contains(&amount.nanos()));
        // A request of 1 is a known way to keep the limit from standing in for it.
        let lacks_unit = is_bound && plain(written).ends_with(|last: char| last.is_ascii_digit());
        if is_tiny && (written.text().ends_with('m') || lacks_unit) {
            let is_old = Quantity::of(value_at(&change.before, &path())) == Quantity::of(written);
            mistyped.extend((!is_old).then(|| (!is_bound, path(), plain(written))));
        }
    };
    for (at, container) in workload::containers(&change.id, change.declared()) {
        for side in ["limits", "requests"] {
            for name in ["memory", "ephemeral-storage"] {
                let path = || at.field("resources").field(side).field(name);
                look(&container["resources"][side][name], side == "limits", &path);
            }
        }
    }
    for volume in change.declared().at(template)["spec"]["volumes"].items() {
        let path =
            || Path::of(template).then("spec.volumes").key("name", volume["name"].clone()).then("emptyDir.sizeLimit");
        look(volume.at("emptyDir.sizeLimit"), true, &path);
    }
    let (is_request, path, written) = mistyped.iter().min_by_key(|(is_request, ..)| *is_request)?;
    let effect = match path.last_field() {
        _ if *is_request => "The pod is placed as if it needed none, and is the first to be evicted.",
        "memory" => "No container starts under such a limit.",
        _ => "The pod cannot use the disk without being evicted.",
    };
    let unit = if written.ends_with('m') {
        "The suffix m means thousandths of a byte."
    } else {
        "With no unit, it counts bytes."
    };
    let fields = listed(mistyped.iter().map(|(_, path, _)| crate::words::field_name(path)));
    let message = format!("{} sets {fields} to next to nothing", change.id);
    let finding = Finding::new(Severity::Warning, Outcome::Breaks, message).at(change, path.clone());
    let fix = format!("Write {}Mi, if mebibytes are meant.", written.trim_end_matches('m'));
    Some(finding.label("not megabytes").why(format!("{unit} {effect}")).fix(fix))
}
