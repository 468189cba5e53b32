//! A provisioner for every storage class: claims get a volume and grow, and released volumes go.

use serde_json::{Value as Json, json};

use super::{WRITE, pods, set_status, text};
use crate::client::{Client, DeleteOptions, Error, PatchType, Resource, Target};

const PROVISIONER: &str = "seatrial/simulated";

pub(super) fn claims() -> Resource {
    Resource::namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims")
}

pub(super) fn volumes() -> Resource {
    Resource::cluster_scoped("v1", "PersistentVolume", "persistentvolumes")
}

fn classes() -> Resource {
    Resource::cluster_scoped("storage.k8s.io/v1", "StorageClass", "storageclasses")
}

/// Adds the class `simulated` as the default, unless the sandbox was given a default already.
pub(super) fn create_default_class(client: &Client) -> Result<(), Error> {
    const DEFAULT: &str = "storageclass.kubernetes.io/is-default-class";
    let existing = client.list(&classes(), &Default::default())?;
    if existing.iter().any(|class| class["metadata"]["annotations"][DEFAULT].text() == "true") {
        return Ok(());
    }
    create_class(client, json!({"name": "simulated", "annotations": {DEFAULT: "true"}}))
}

fn create_class(client: &Client, metadata: Json) -> Result<(), Error> {
    let class = json!({"metadata": metadata, "provisioner": PROVISIONER, "allowVolumeExpansion": true});
    client.create(&classes().at(None, ""), &class, &WRITE).map(drop)
}

pub(super) fn reconcile_claim(client: &Client, target: &Target, claim: &Json) -> Result<(), Error> {
    let size = &claim["spec"]["resources"]["requests"]["storage"];
    match claim["spec"]["volumeName"].as_str() {
        _ if !claim["metadata"]["deletionTimestamp"].is_null() => Ok(()),
        None => provision(client, claim),
        Some(volume) if claim["status"]["phase"] == "Bound" && claim["status"]["capacity"]["storage"] != *size => {
            let capacity = json!({"capacity": {"storage": size}});
            client.patch(&volumes().at(None, volume), PatchType::Merge, &json!({"spec": capacity}), &WRITE)?;
            set_status(client, target, claim, capacity)
        }
        Some(_) if claim["status"]["phase"] == "Bound" => {
            pods::place_waiting(client, claim["metadata"]["namespace"].as_str())
        }
        Some(_) => Ok(()),
    }
}

/// Creates a volume that is reserved for the claim. The controller manager binds the two.
fn provision(client: &Client, claim: &Json) -> Result<(), Error> {
    let (metadata, spec) = (&claim["metadata"], &claim["spec"]);
    let mut reclaim_policy = json!("Delete");
    if let Some(name) = spec["storageClassName"].as_str().filter(|name| !name.is_empty()) {
        match client.get(&classes().at(None, name))? {
            Some(class) => reclaim_policy = json!(class["reclaimPolicy"]),
            // The user's cluster is taken to have the classes that its claims name.
            None => create_class(client, json!({"name": name}))?,
        }
    }
    let name = format!("pvc-{}", text(&metadata["uid"]));
    let volume = json!({
        "metadata": {"name": name, "annotations": {"pv.kubernetes.io/provisioned-by": PROVISIONER}},
        "spec": {
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "accessModes": spec["accessModes"],
            "volumeMode": spec["volumeMode"],
            "storageClassName": spec["storageClassName"],
            "persistentVolumeReclaimPolicy": reclaim_policy,
            "claimRef": {"namespace": metadata["namespace"], "name": metadata["name"], "uid": metadata["uid"]},
            "csi": {"driver": "simulated.seatrial", "volumeHandle": name},
        },
    });
    client.create(&volumes().at(None, &name), &volume, &WRITE).map(drop)
}

pub(super) fn reconcile_volume(client: &Client, target: &Target, volume: &Json) -> Result<(), Error> {
    if volume["status"]["phase"] == "Released"
        && volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
        && volume["metadata"]["deletionTimestamp"].is_null()
    {
        client.delete(target, &DeleteOptions::default())?;
    }
    Ok(())
}
