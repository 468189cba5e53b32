//! Stands in for kubelets, a storage provisioner and a load balancer. No container runs.

mod pods;
mod storage;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::client::{Client, Error, PatchType, Resource, Target, WriteOptions};
pub use pods::NEVER_READY;

const NODE_COUNT: usize = 3;
const WRITE: WriteOptions = WriteOptions { manager: "kubelet", force: false, dry_run: false, strict: false };

/// Acts on one object, whose address is given too. It runs again for each change of the object.
type Reconcile = fn(&Client, &Target, &Json) -> Result<(), Error>;

/// The running simulation, which ends when this is dropped.
pub(super) struct Simulation {
    stopped: Arc<AtomicBool>,
}

impl Simulation {
    pub(super) fn start(client: &Client) -> Result<Self, Error> {
        let version = client.version()?;
        for index in 0..NODE_COUNT {
            let nodes = Resource::cluster_scoped("v1", "Node", "nodes");
            client.create(&nodes.at(None, ""), &node(index, &version), &WRITE)?;
        }
        storage::create_default_class(client)?;
        let simulation = Self { stopped: Arc::default() };
        simulation.follow(client, pods::pods(), pods::reconcile);
        simulation.follow(client, storage::claims(), storage::reconcile_claim);
        simulation.follow(client, storage::volumes(), storage::reconcile_volume);
        simulation.follow(client, Resource::namespaced("v1", "Service", "services"), assign_load_balancer);
        Ok(simulation)
    }

    fn follow(&self, client: &Client, resource: Resource, reconcile: Reconcile) {
        let (client, stopped) = (client.clone(), Arc::clone(&self.stopped));
        std::thread::spawn(move || {
            // A new watch replays every object, so starting again is also how a failed write is retried.
            while !stopped.load(Ordering::Relaxed) {
                let _: Result<(), Error> = client.watch::<Json>(&resource, |event| {
                    let metadata = &event.object["metadata"];
                    let target = resource.at(metadata["namespace"].as_str(), text(&metadata["name"]));
                    let result =
                        if event.change == "DELETED" { Ok(()) } else { reconcile(&client, &target, &event.object) };
                    match result {
                        // After a conflict, the change that caused it is the next event.
                        Err(error) if !matches!(error.code(), Some(400..500)) => ControlFlow::Break(()),
                        _ => ControlFlow::Continue(()),
                    }
                });
                std::thread::sleep(Duration::from_millis(200));
            }
        });
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

fn node_name(index: usize) -> String {
    format!("node-{index}")
}

fn node(index: usize, version: &str) -> Json {
    let name = node_name(index);
    let room = json!({"cpu": "10k", "memory": "1Pi", "ephemeral-storage": "1Pi", "pods": "10k"});
    json!({
        "metadata": {"name": name, "labels": {
            "kubernetes.io/hostname": name,
            "kubernetes.io/os": "linux",
            "kubernetes.io/arch": "amd64",
            "topology.kubernetes.io/zone": format!("zone-{index}"),
        }},
        "status": {
            "capacity": room,
            "allocatable": room,
            "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady"}],
            // The server dials this for `exec` and `logs`: the discard port, never a real kubelet's.
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": 9}},
            "nodeInfo": {"kubeletVersion": version, "operatingSystem": "linux", "architecture": "amd64"},
        },
    })
}

fn assign_load_balancer(client: &Client, target: &Target, service: &Json) -> Result<(), Error> {
    if service["spec"]["type"] != "LoadBalancer" || !service["status"]["loadBalancer"]["ingress"].is_null() {
        return Ok(());
    }
    let [high, low] = uid_number(service).to_be_bytes();
    let ingress = json!([{"ip": format!("127.97.{high}.{low}")}]);
    set_status(client, target, service, json!({"loadBalancer": {"ingress": ingress}}))
}

/// Merges `status` in, unless the object has changed since it was seen.
fn set_status(client: &Client, target: &Target, seen: &Json, status: Json) -> Result<(), Error> {
    let patch = json!({"metadata": {"resourceVersion": seen["metadata"]["resourceVersion"]}, "status": status});
    client.patch(&target.subresource("status"), PatchType::Strategic, &patch, &WRITE).map(drop)
}

/// A number that stays with an object for life.
fn uid_number(object: &Json) -> u16 {
    text(&object["metadata"]["uid"]).get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok()).unwrap_or(1)
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}
