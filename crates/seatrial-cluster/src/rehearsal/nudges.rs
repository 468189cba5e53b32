//! Stands in for what an operator waits for and no simulated pod will do.

use std::collections::HashSet;

use anyhow::{Context, Result};
use seatrial_model::observed::Nudges;
use seatrial_model::{ObjectId, Value, object};

use super::{fields, objects};
use crate::client::{Client, PatchType, WriteOptions};

/// Makes each nudge that `stored` lacks, and returns whether there was one. `done` limits each to once an object, so
/// that an operator that undoes it starts no fight.
pub(super) fn apply(
    client: &Client,
    nudges: &Nudges,
    stored: &[Value],
    done: &mut HashSet<(Value, Value)>,
) -> Result<bool> {
    let conditions = nudges.pod_conditions.iter().map(|name| {
        let condition = object! {"type": name.as_str(), "status": "True"};
        ("Pod", PatchType::Strategic, object! {"status": object! {"conditions": vec![condition]}})
    });
    let statuses = nudges.statuses.iter().map(|(kind, status)| (kind.as_str(), PatchType::Merge, status.clone()));
    let mut nudged = false;
    for (kind, patch_type, patch) in conditions.chain(statuses) {
        for object in stored.iter().filter(|object| object["kind"].text() == kind && !fields::contains(object, &patch))
        {
            if !done.insert((object.at("metadata.uid").clone(), patch.clone())) {
                continue;
            }
            let target = objects::locate(client, object, "")?;
            let send = |target| client.patch(target, patch_type, &patch, &WriteOptions::default());
            // A CRD without the status subresource keeps status in the object itself.
            match send(&target.subresource("status"))
                .or_else(|error| if error.is_not_found() { send(&target) } else { Err(error) })
            {
                Err(error) if error.is_not_found() => {}
                sent => drop(sent.with_context(|| format!("the nudge for {} is refused", ObjectId::of(object)))?),
            }
            nudged = true;
        }
    }
    Ok(nudged)
}
