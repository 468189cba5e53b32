//! `apply` is killed after each of its writes and the applier's, and has each refused. The same command must finish.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use seatrial_model::Value;

use super::proxy::{Fault, Upstream};
use super::site::{Site, eventually};
use super::updates::{self, Sides, recorded};

/// An update, and what must outlive it.
struct Scenario {
    name: &'static str,
    applier: &'static str,
    sides: Sides,
    flags: &'static str,
    /// The kinds whose objects keep their uids.
    kept: &'static [&'static str],
    /// How many pods run afterwards, if the update has a workload.
    pods: Option<usize>,
}

const CLAIMS: &str = "v1/PersistentVolumeClaim";
const QUEUES: &str = "SITE.example.com/v1/Queue";

fn scenarios() -> Vec<Scenario> {
    let scenario = |name, applier, sides, kept, pods| Scenario { name, applier, sides, flags: "", kept, pods };
    vec![
        scenario("claim grown", "kubectl", updates::claim_grown(), &[CLAIMS, "v1/Pod"], Some(2)),
        scenario("claim added", "server-side", updates::claim_added(), &[CLAIMS], Some(2)),
        scenario("StatefulSet selector", "helm4", updates::stateful_selector_changed(), &[CLAIMS], Some(2)),
        scenario("Deployment selector", "kubectl", recorded("server/deployment-selector-holds-version"), &[], None),
        scenario("list rewritten", "kubectl", updates::duplicate_env(), &["apps/v1/Deployment"], Some(1)),
        scenario("rollout held", "helm3", updates::duplicate_env(), &["apps/v1/Deployment"], Some(1)),
        scenario("left to the applier", "helm3", updates::daemon_set_with_duplicate_env(), &[], Some(3)),
        scenario(
            "default removed",
            "server-side",
            recorded("merge/strategy-default-becomes-recreate"),
            &["apps/v1/Deployment"],
            None,
        ),
        scenario("ConfigMap re-created", "helm4", recorded("server/immutable-configmap-data-changed"), &[], None),
        scenario("Secret re-created", "kubectl", updates::secret_retyped(), &[], None),
        scenario("Job run again", "kubectl", recorded("server/job-image-changed"), &[], None),
        scenario("stale CRD", "helm3", updates::stale_crd(), &[QUEUES], None),
        scenario("CRD moved", "helm3", updates::crd_moved_to_its_folder(), &[QUEUES], None),
        scenario(
            "version migrated",
            "kubectl",
            updates::stored_version_dropped(),
            &["SITE.example.com/v2/Queue"],
            None,
        ),
        Scenario {
            flags: "--from old.yaml --prune",
            ..scenario("port moved", "kubectl", updates::node_port_moved(), &[], None)
        },
    ]
}

impl Scenario {
    fn site(&self) -> Site {
        let site = Site::new(self.applier, &self.sides).settled();
        if self.kept.iter().any(|kind| kind.ends_with("Queue")) && !self.sides[0].contains("kind: Queue\n") {
            let queue = updates::queue("size: 1").replace("SITE", &site.namespace);
            eventually("the resource is stored", || site.create(&queue));
        }
        site
    }

    /// Runs it with a fault on one write, then again. Returns whether there was such a write.
    fn survives(&self, upstream: &Upstream, number: usize, kill: bool) -> bool {
        let (site, group) = (self.site(), Arc::new(AtomicU32::new(0)));
        let uids = |version| -> Vec<Value> {
            self.kept
                .iter()
                .flat_map(|kind| site.uids(&kind.replace("SITE", &site.namespace).replace("/v2/", version)))
                .collect()
        };
        let (before, victim) = (uids("/v1/"), group.clone());
        let strike = move || {
            let group = format!("-{}", victim.load(Ordering::SeqCst));
            assert!(
                group != "-0"
                    && Command::new("sh").args(["-c", "kill -s KILL -- $0", &group]).status().unwrap().success()
            );
        };
        let (kubeconfig, writes) =
            upstream.with_fault(number, if kill { Fault::After(Box::new(strike)) } else { Fault::Refuse });
        fs::write(site.folder.path().join("faulty"), kubeconfig).unwrap();
        let apply = format!("apply --yes --with {} --release app {}", self.applier, self.flags);
        let mut command = site.command(&format!("{apply} --kubeconfig faulty"));
        let first = command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        group.store(first.id(), Ordering::SeqCst);
        let first = first.wait_with_output().unwrap();
        let was_hit = writes.load(Ordering::SeqCst) > number;
        let context =
            format!("{}, write {number}, kill {kill}:\n{}", self.name, String::from_utf8_lossy(&first.stderr));
        assert!(was_hit || first.status.success(), "{context}");

        let second = site.run(&apply);
        assert_eq!(second.code, 0, "{context}\nthen:\n{}{}", second.out, second.err);
        let after = uids("/v2/");
        assert!(!before.is_empty() || self.kept.is_empty(), "{context}");
        assert!(before.iter().all(|uid| after.contains(uid)), "{context}\nthen:\n{}", second.err);
        if let Some(pods) = self.pods {
            let is_owned = |pod: &Value| pod["metadata"].has("ownerReferences");
            eventually(&context, || {
                Some(site.list("v1/Pod")).is_some_and(|all| all.len() == pods && all.iter().all(is_owned))
            });
        }
        let plan = site.expect(0, &format!("plan -o json --with {} --release app", self.applier)).json();
        assert_eq!(plan["route"]["steps"].items().len(), 1, "{context}\n{}", plan["route"]);
        site.clear();
        was_hit
    }

    /// Returns how many faults it survived.
    fn survives_each(&self, upstream: &Upstream, kill: bool) -> usize {
        let count = (0..).take_while(|number| self.survives(upstream, *number, kill)).count();
        assert!(count >= 1, "{} wrote nothing", self.name);
        count
    }
}

#[test]
fn a_replacement_that_is_killed_after_the_deletion_is_finished() {
    // The two claims are grown first.
    assert!(scenarios()[0].survives(&Upstream::start(), 2, true));
}

#[test]
fn a_helm_that_is_killed_under_a_held_rollout_is_cleared_up_after() {
    // The hold and Helm's pending record come first.
    assert!(scenarios()[5].survives(&Upstream::start(), 2, true));
}

#[test]
fn a_crd_that_moves_to_its_folder_keeps_its_mark_until_helm_has_run() {
    let scenario = scenarios().into_iter().find(|scenario| scenario.name == "CRD moved").unwrap();
    assert!(scenario.survives(&Upstream::start(), 0, true));
}

#[test]
fn an_object_that_changes_after_the_plan_is_not_deleted() {
    let site = Arc::new(Mutex::new(Site::new("kubectl", &recorded("server/immutable-configmap-data-changed"))));
    let (upstream, meddled) = (Upstream::start(), site.clone());
    let meddle = move || meddled.lock().unwrap().edit("v1/ConfigMap", "flags", "metadata: {labels: {late: edit}}");
    let (kubeconfig, _) = upstream.with_fault(0, Fault::Before(Box::new(meddle)));
    let mut command = site.lock().unwrap().command("apply --yes --kubeconfig faulty");
    fs::write(command.get_current_dir().unwrap().join("faulty"), kubeconfig).unwrap();
    let ran = crate::support::Ran::of(&mut command, "");
    assert!(ran.code == 1 && ran.err.contains("has changed since the plan"), "{}", ran.err);
    assert_eq!(site.lock().unwrap().get("v1/ConfigMap", "flags")["metadata"]["labels"]["late"].text(), "edit");
}

#[test]
#[ignore = "takes several minutes; docs/apply.md has the command"]
fn every_route_survives_a_fault_at_every_write() {
    let (upstream, only) = (Upstream::start(), std::env::var("SCENARIO").unwrap_or_default());
    std::thread::scope(|scope| {
        for kill in [true, false] {
            let (upstream, only) = (&upstream, &only);
            scope.spawn(move || {
                for scenario in scenarios().iter().filter(|scenario| scenario.name.contains(only)) {
                    let count = scenario.survives_each(upstream, kill);
                    println!(
                        "{}, {}: {count} {}",
                        scenario.name,
                        scenario.applier,
                        if kill { "kills" } else { "failed requests" }
                    );
                }
            });
        }
    });
}
