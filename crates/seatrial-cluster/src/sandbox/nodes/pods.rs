//! A pod's life on a simulated node.

use serde_json::{Value as Json, json};

use super::{NODE_COUNT, WRITE, items, node_name, set_status, text, uid_number};
use crate::client::{Client, DeleteOptions, Error, Target};

/// A pod with this annotation runs and never becomes ready, nor finishes: a rollout that hangs.
#[doc(hidden)]
pub const NEVER_READY: &str = "seatrial/never-ready";

pub(super) fn reconcile(client: &Client, target: &Target, pod: &Json) -> Result<(), Error> {
    let (metadata, status) = (&pod["metadata"], &pod["status"]);
    if !metadata["deletionTimestamp"].is_null() {
        if metadata["deletionGracePeriodSeconds"] != 0 {
            let now = DeleteOptions { uid: metadata["uid"].as_str(), grace_seconds: Some(0), ..Default::default() };
            client.delete(target, &now)?;
        }
    } else if pod["spec"]["nodeName"].is_null() {
        if needs_other_nodes(pod) {
            let node = node_name(usize::from(uid_number(pod)) % NODE_COUNT);
            let binding =
                json!({"metadata": {"name": metadata["name"], "uid": metadata["uid"]}, "target": {"name": node}});
            client.create(&target.subresource("binding"), &binding, &WRITE)?;
        }
    } else if status["phase"] == "Pending" || (status["phase"] == "Running" && is_out_of_date(pod)) {
        set_status(client, target, pod, started(pod))?;
    }
    Ok(())
}

/// The user's cluster is taken to have the nodes that a pod asks for. A pod that waits for a claim goes on waiting.
fn needs_other_nodes(pod: &Json) -> bool {
    items(&pod["status"]["conditions"]).iter().any(|condition| {
        condition["reason"] == "Unschedulable" && !text(&condition["message"]).to_lowercase().contains("volumeclaim")
    })
}

fn is_held(pod: &Json) -> bool {
    !pod["metadata"]["annotations"][NEVER_READY].is_null()
}

/// Whether an image, or the annotation that holds it back, was changed on the running pod.
fn is_out_of_date(pod: &Json) -> bool {
    let running = items(&pod["status"]["containerStatuses"]);
    let wanted = items(&pod["spec"]["containers"]);
    wanted
        .iter()
        .zip(running)
        .any(|(wanted, running)| wanted["image"] != running["image"] || running["ready"] == is_held(pod))
}

fn started(pod: &Json) -> Json {
    let spec = &pod["spec"];
    let since = &pod["metadata"]["creationTimestamp"];
    let finished = spec["restartPolicy"] != "Always" && !is_held(pod);
    let ready = !finished && !is_held(pod);
    let container = |container: &Json, finished: bool| {
        let state = if finished {
            json!({"terminated": {"exitCode": 0, "reason": "Completed", "startedAt": since, "finishedAt": since}})
        } else {
            json!({"running": {"startedAt": since}})
        };
        json!({"name": container["name"], "image": container["image"], "imageID": container["image"],
               "ready": ready, "started": !finished, "restartCount": 0, "state": state})
    };
    let condition = |name: &str, holds: bool| json!({"type": name, "status": if holds { "True" } else { "False" }, "lastTransitionTime": since});
    let conditions = [("PodScheduled", true), ("Initialized", true), ("ContainersReady", ready), ("Ready", ready)];
    let init_containers = items(&spec["initContainers"])
        .iter()
        .map(|init| container(init, finished || init["restartPolicy"] != "Always"));
    // Endpoints may not be loopback addresses. This range is kept for documentation and routed nowhere.
    let address = format!("192.0.2.{}", uid_number(pod) % 254 + 1);
    json!({
        "phase": if finished { "Succeeded" } else { "Running" },
        "startTime": since,
        "hostIP": "127.0.0.1",
        "podIP": address,
        "podIPs": [{"ip": address}],
        "conditions": conditions.map(|(name, holds)| condition(name, holds)),
        "initContainerStatuses": init_containers.collect::<Vec<_>>(),
        "containerStatuses": items(&spec["containers"]).iter().map(|each| container(each, finished)).collect::<Vec<_>>(),
    })
}
