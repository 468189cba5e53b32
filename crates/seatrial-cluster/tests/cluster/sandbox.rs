use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use seatrial_cluster::client::{DeleteOptions, PatchType, Resource, WriteOptions};
use seatrial_cluster::programs::{self, Program};
use seatrial_cluster::sandbox::{NEVER_READY, Options, Sandbox};
use seatrial_model::Value;
use serde_json::json;

use crate::{SHARED, eventually};

fn resource(api_version: &str, kind: &str) -> Resource {
    SHARED.client().resource(api_version, kind).unwrap().unwrap()
}

fn get(api_version: &str, kind: &str, name: &str) -> Value {
    SHARED.client().get(&resource(api_version, kind).at(None, name)).unwrap().unwrap_or_default()
}

fn merge(api_version: &str, kind: &str, name: &str, patch: serde_json::Value) {
    let target = resource(api_version, kind).at(None, name);
    SHARED.client().patch(&target, PatchType::Merge, &patch, &WriteOptions::default()).unwrap();
}

fn create(api_version: &str, kind: &str, name: &str, spec: serde_json::Value) {
    let object = json!({"metadata": {"name": name}, "spec": spec});
    SHARED.client().create(&resource(api_version, kind).at(None, name), &object, &WriteOptions::default()).unwrap();
}

#[test]
fn pods_run_and_roll_and_claims_bind_grow_and_go() {
    let labels = json!({"app": "db"});
    let pod = json!({"nodeSelector": {"disk": "fast"}, "containers": [{"name": "db", "image": "db:1"}]});
    let claim = json!({"accessModes": ["ReadWriteOnce"], "storageClassName": "gp3", "resources": {"requests": {"storage": "1Gi"}}});
    let spec = json!({
        "replicas": 2, "serviceName": "db", "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod},
        "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim}],
    });
    create("apps/v1", "StatefulSet", "db", spec);
    eventually("both are ready", || get("apps/v1", "StatefulSet", "db").at("status.readyReplicas").as_int() == Some(2));

    merge("apps/v1", "StatefulSet", "db", json!({"spec": {"template": {"metadata": {"labels": {"round": "2"}}}}}));
    eventually("the last pod is replaced", || get("v1", "Pod", "db-0").at("metadata.labels").has("round"));

    let claim = || get("v1", "PersistentVolumeClaim", "data-db-0");
    merge("v1", "PersistentVolumeClaim", "data-db-0", json!({"spec": {"resources": {"requests": {"storage": "2Gi"}}}}));
    eventually("the claim grows", || claim().at("status.capacity.storage").text() == "2Gi");

    let volume = claim().at("spec.volumeName").text().to_owned();
    assert_eq!(get("v1", "PersistentVolume", &volume).at("spec.capacity.storage").text(), "2Gi");
    for (api_version, kind, name) in [("apps/v1", "StatefulSet", "db"), ("v1", "PersistentVolumeClaim", "data-db-0")] {
        SHARED.client().delete(&resource(api_version, kind).at(None, name), &DeleteOptions::default()).unwrap();
    }
    eventually("the volume goes", || get("v1", "PersistentVolume", &volume).is_null());
}

#[test]
fn a_pod_that_fits_no_node_runs_once_it_has_its_claim() {
    let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "late"}});
    let containers = json!([{"name": "app", "image": "app:1"}]);
    create(
        "v1",
        "Pod",
        "waits",
        json!({"nodeSelector": {"gpu": "yes"}, "volumes": [volume], "containers": containers}),
    );
    let pod = || get("v1", "Pod", "waits");
    eventually("the scheduler gives up", || pod().at("status.conditions").to_json().contains("Unschedulable"));
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(!pod()["spec"].has("nodeName"));

    let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    create("v1", "PersistentVolumeClaim", "late", claim);
    eventually("it runs", || pod().at("status.phase").text() == "Running");
}

#[test]
fn jobs_finish_unless_held_and_load_balancers_get_an_address() {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "job", "image": "job:1"}]});
    create(
        "batch/v1",
        "Job",
        "held",
        json!({"template": {"metadata": {"annotations": {NEVER_READY: ""}}, "spec": pod}}),
    );
    create("batch/v1", "Job", "quick", json!({"template": {"spec": pod}}));
    create("v1", "Service", "front", json!({"type": "LoadBalancer", "ports": [{"port": 80}]}));
    eventually("the job succeeds", || get("batch/v1", "Job", "quick").at("status.succeeded").as_int() == Some(1));
    eventually("there is an address", || get("v1", "Service", "front").at("status.loadBalancer").has("ingress"));
    assert_eq!(get("batch/v1", "Job", "held").at("status.active").as_int(), Some(1));
}

/// The processes whose working folder is `folder`, even once it is deleted.
fn processes_in(folder: &Path) -> usize {
    let working_folders =
        std::fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| entry.path().join("cwd").read_link());
    working_folders.filter(|cwd| cwd.to_string_lossy().starts_with(&*folder.to_string_lossy())).count()
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_left_when_the_owner_is_killed() {
    const IS_OWNER: &str = "SEATRIAL_TEST_IS_OWNER";
    if std::env::var_os(IS_OWNER).is_some() {
        let sandbox = Sandbox::start(&Options::default()).unwrap();
        println!("\nfolder={}", sandbox.folder().display());
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let mut owner = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "sandbox::nothing_is_left_when_the_owner_is_killed", "--nocapture"])
        .env(IS_OWNER, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(owner.stdout.take().unwrap()).lines().map_while(Result::ok);
    let folder = lines.find_map(|line| line.strip_prefix("folder=").map(PathBuf::from)).unwrap();
    assert_eq!(processes_in(&folder), 2);
    owner.kill().unwrap();
    owner.wait().unwrap();
    eventually("processes and files are gone", || processes_in(&folder) == 0 && !folder.exists());
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let options = Options { server_flags: vec!["--no-such-flag".into()], ..Options::default() };
    let error = Sandbox::start(&options).err().unwrap().to_string();
    assert!(error.contains("kube-apiserver ended") && error.contains("no-such-flag"), "{error}");
}

#[test]
#[ignore = "downloads 550 MB"]
fn every_pinned_minor_runs_a_pod() {
    for minor in (29..=34).map(|minor| format!("1.{minor}")) {
        for program in [Program::Etcd, Program::ApiServer, Program::Kubectl] {
            programs::find(program, (program != Program::Etcd).then_some(&minor)).unwrap();
        }
        let started = Instant::now();
        let sandbox = Sandbox::start(&Options { version: Some(minor.clone()), ..Options::default() }).unwrap();
        let server_ready = started.elapsed();
        sandbox.start_controllers().unwrap();
        println!("{minor}: server in {server_ready:.1?}, with controllers in {:.1?}", started.elapsed());
        let (client, pod) = (sandbox.client(), Resource::namespaced("v1", "Pod", "pods").at(None, "web"));
        assert!(client.version().unwrap().starts_with(&format!("v{minor}.")));
        let object = json!({"metadata": {"name": "web"}, "spec": {"containers": [{"name": "web", "image": "web"}]}});
        client.create(&pod, &object, &WriteOptions::default()).unwrap();
        eventually("the pod runs", || client.get(&pod).unwrap().unwrap().at("status.phase").text() == "Running");
    }
}
