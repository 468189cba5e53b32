//! Rehearsals of the example operator, in each of its variants.

mod hosted;
mod registry;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use seatrial_cluster::client::{Client, Resource};
use seatrial_model::Value;

use crate::support::{Folder, Ran, SEATRIAL};

const CRD: &str = include_str!("../../../examples/store-operator/crd.yaml");
const OLD: &str = include_str!("../../../examples/store-operator/old.yaml");
const NEW: &str = include_str!("../../../examples/store-operator/new.yaml");
const CONTROL: &str = include_str!("../../../examples/store-operator/control.yaml");
const NUDGES: &str = include_str!("../../../examples/store-operator/nudges.yaml");

/// `cargo test` builds examples, unless it is told to build one test only.
static OPERATOR: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(SEATRIAL).with_file_name("examples").join("store-operator");
    if !program.exists() {
        let release = SEATRIAL.ends_with("release/seatrial").then_some("--release");
        assert!(
            Command::new(env!("CARGO"))
                .args(["build", "--example=store-operator"])
                .args(release)
                .status()
                .unwrap()
                .success()
        );
    }
    program
});

fn operator(variant: &str) -> String {
    format!("'{}' {variant}", OPERATOR.display())
}

fn store(new: &str) -> Folder {
    Folder::update(OLD, new).with("crd.yaml", CRD).with("control.yaml", CONTROL)
}

fn command(folder: &Folder, flags: &str, operators: &[&str]) -> Command {
    let mut command = folder.command(&format!("rehearse --from old.yaml --to new.yaml --output json {flags}"));
    for (flag, script) in ["--operator", "--new-operator"].into_iter().zip(operators) {
        command.args([flag, script]);
    }
    command
}

fn rehearse(folder: &Folder, flags: &str, variants: &[&str]) -> Ran {
    let scripts: Vec<String> = variants.iter().map(|variant| operator(variant)).collect();
    let ran = Ran::of(&mut command(folder, flags, &scripts.iter().map(String::as_str).collect::<Vec<_>>()), "");
    assert!(!ran.out.contains("pw-") && !ran.err.contains("pw-"), "the password is shown: {}{}", ran.out, ran.err);
    ran
}

/// Each finding of the rehearsal as `severity outcome rule path:line`, in order of their text.
#[track_caller]
fn assert_seen(ran: &Ran, code: i32, expected: &[&str]) {
    let line = |finding: &Value| {
        let [severity, outcome, rule, path] =
            ["severity", "outcome", "rule", "path"].map(|field| finding[field].text());
        format!("{severity} {outcome} {rule} {path}:{}", finding.at("source.line"))
    };
    let report = ran.json();
    let rehearsed = report["findings"].items().iter().filter(|finding| finding["evidence"].text() == "rehearsal");
    let mut seen: Vec<String> = rehearsed.map(line).collect();
    seen.sort();
    assert_eq!((ran.code, seen), (code, expected.iter().map(ToString::to_string).collect()), "{report}\n{}", ran.err);
}

fn message(ran: &Ran, rule: &str) -> String {
    ran.finding(rule)["message"].text().to_owned()
}

const RESTART: &str = "note restarts pods-restart spec.version:8";

/// It also refuses to start if it can see the user's environment, kubeconfig or network.
fn good() {
    let folder = store(NEW).with("no-kubeconfig", "token: mine");
    let script = format!(
        r#"[ -z "$API_TOKEN" ] && [ ! -s no-kubeconfig ] && [ "$(grep -c : /proc/net/dev)" = "$(grep -c lo: /proc/net/dev)" ] && {}"#,
        operator("good")
    );
    let mut command = command(&folder, "--state crd.yaml --control control.yaml --keep", &[&script]);
    let mut child = command
        .env("API_TOKEN", "mine")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let kubeconfig =
        lines.find_map(|line| Some(PathBuf::from(line.split("KUBECONFIG='").nth(1)?.trim_end_matches('\'')))).unwrap();
    let set = Resource::namespaced("apps/v1", "StatefulSet", "statefulsets").at(None, "orders");
    let kept = Client::connect(Some(&kubeconfig), None).unwrap().get(&set);

    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let ran =
        Ran { code: output.status.code().unwrap(), out: String::from_utf8(output.stdout).unwrap(), err: String::new() };
    assert_seen(&ran, 0, &[RESTART]);
    assert_eq!(kept.unwrap().unwrap().at("status.readyReplicas").as_int(), Some(3));
    assert!(!kubeconfig.exists());
}

/// It is right about `cacheEntries`, and wrong about the other two.
const PROFILE: &str = "\
profileVersion: 1
name: store
title: Store operator
studied: {oldest: 1.0.0, newest: 1.0.0}
operator: {images: [example/store-operator]}
resources:
  - group: example.com
    kinds: [Store]
    edits:
      - {paths: [spec.memory], effect: in-place, source: a guess}
      - {paths: [spec.version], effect: ignored, fix: Nothing., source: a guess}
      - {paths: [spec.cacheEntries], effect: ignored, fix: Edit store.conf., source: main.rs}
";

/// Its control edit and environment come from the nudges, and what it sees becomes a profile.
fn ignore() {
    let folder = store(NEW).with("nudges.yaml", NUDGES).with("profile.yaml", PROFILE);
    let script = format!(r#"[ "$STORE_NAMESPACE" = default ] && {}"#, operator("ignore"));
    let flags = "--state crd.yaml --nudges nudges.yaml --profile profile.yaml --write-profile seen.yaml";
    let ran = Ran::of(&mut command(&folder, flags, &[&script]), "");
    let ignored = ["error diverges child-diverges spec.cacheEntries:10", "error diverges child-diverges spec.memory:9"];
    let contradicted =
        ["note unknown profile-contradicted spec.memory:9", "note unknown profile-contradicted spec.version:8"];
    assert_seen(&ran, 1, &[&ignored[..], &[RESTART], &contradicted].concat());
    assert!(
        ran.out.contains("so it was awake")
            && ran.out.contains("Edit store.conf.")
            && !ran.out.contains("operator-ignores")
    );

    let mut planned = folder.plan("--state crd.yaml --profile seen.yaml --output json").rules();
    planned.sort();
    assert_eq!(planned, ["operator-ignores", "operator-ignores", "operator-restarts"]);
}

fn recreate() {
    let ran = rehearse(&store(OLD), "--state crd.yaml --fail-on warning", &["good", "recreate"]);
    assert_seen(&ran, 1, &["warning restarts child-recreated :4"]);
    let message = message(&ran, "child-recreated");
    assert!(message.contains("volumeClaimTemplates") && message.matches(" goes from ").count() == 1, "{message}");
}

/// The new chart has the right CRD, in the folder that Helm does not upgrade.
fn stale_crd() {
    let chart =
        |crd: &str| format!("# Source: store/crds/crd.yaml\n{crd}---\n# Source: store/templates/store.yaml\n{OLD}");
    let new_crd =
        CRD.replace("{type: array, items: {type: string}}", "{type: object, additionalProperties: {type: string}}");
    let ran = rehearse(&Folder::update(chart(CRD), chart(&new_crd)), "--with helm3", &["good", "new-status"]);
    assert_seen(&ran, 1, &["error rejected write-refused status.members:36"]);
    assert!(message(&ran, "write-refused").contains("On a fresh install it takes them"));
}

fn looping() {
    let ran = rehearse(&store(OLD), "--state crd.yaml", &["good", "loop"]);
    assert_seen(&ran, 0, &["warning breaks write-loop :4"]);
    assert!(message(&ran, "write-loop").contains("Service orders: metadata.annotations.round"));
}

fn crash() {
    let ran = rehearse(&store(NEW), "--state crd.yaml --fail-on never", &["crash"]);
    assert_seen(&ran, 2, &["note unknown rehearsal-inconclusive :null"]);
    assert!(message(&ran, "rehearsal-inconclusive").contains("cannot log in with (hidden)"));
}

fn asleep() {
    let ran = rehearse(&store(NEW), "--state crd.yaml --control control.yaml --settle 1.5s", &["asleep"]);
    assert_seen(&ran, 2, &["note unknown rehearsal-inconclusive :null"]);
    assert!(message(&ran, "rehearsal-inconclusive").contains("did not react to the control edit"));
}

/// Three at a time: a rehearsal mostly waits, but each runs two control planes.
#[test]
fn each_variant_gives_its_finding() {
    let queues: [&[fn()]; 3] = [
        &[good, recreate, crash],
        &[ignore, stale_crd, hosted::rights_and_webhooks],
        &[looping, asleep, hosted::purge],
    ];
    std::thread::scope(|scope| {
        for queue in queues {
            scope.spawn(move || queue.iter().for_each(|variant| variant()));
        }
    });
}

#[test]
#[ignore = "takes about 30 minutes"]
fn twenty_times_in_a_row() {
    for round in 1..=20 {
        each_variant_gives_its_finding();
        println!("round {round} passed");
    }
}

#[test]
fn without_a_network_namespace_the_operator_is_not_run() {
    let folder = store(NEW);
    let ran = Ran::of(command(&folder, "--state crd.yaml", &["echo > ran"]).env("PATH", folder.path()), "");
    assert!(ran.code == 2 && ran.err.contains("--allow-network") && !folder.path().join("ran").exists(), "{}", ran.err);
}

#[test]
fn with_the_network_allowed_an_operator_that_gives_up_is_reported_as_a_plan() {
    let folder = store(NEW);
    let mut command = folder.command("rehearse --from old.yaml --to new.yaml --state crd.yaml --allow-network");
    let ran = Ran::of(command.args(["--operator", "readlink /proc/self/ns/net; exit 3"]), "");
    let own_network = std::fs::read_link("/proc/self/ns/net").unwrap();
    assert!(ran.code == 2 && ran.out.contains(own_network.to_str().unwrap()), "{}{}", ran.out, ran.err);
    assert!(ran.out.lines().last().unwrap().starts_with("Plan (kubectl"), "{}", ran.out);
}

#[test]
fn a_workload_that_never_had_its_pods_is_not_passed_over() {
    let no_pods = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: '0'}}}";
    let folder = store(NEW).with("quota.yaml", no_pods);
    let ran = rehearse(&folder, "--state crd.yaml --state quota.yaml --settle 1s", &["good"]);
    assert!(message(&ran, "child-stalls").contains("the rollout of StatefulSet orders was not seen"));
}

#[test]
fn a_refusal_that_only_the_sandbox_shows_is_an_error() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {runtimeClassName: absent, containers: [{name: a, image: a}]}}";
    let folder = store(&format!("{OLD}---\n{pod}\n"));
    assert_eq!(folder.plan("--state crd.yaml").code, 0);
    let ran = rehearse(&folder, "--state crd.yaml --settle 1s", &["good"]);
    assert!(ran.code == 1 && message(&ran, "applier-refused").contains("absent"), "{}", ran.out);
}

#[test]
fn a_control_that_edits_nothing_is_refused() {
    let ran = rehearse(&store(NEW), "--state crd.yaml --control new.yaml", &["good"]);
    assert!(ran.code == 2 && ran.err.contains("new.yaml changes nothing"), "{}", ran.err);
}

#[test]
fn bad_nudges_and_an_existing_profile_are_named_before_anything_runs() {
    let folder = store(NEW)
        .with("typo.yaml", NUDGES.replace("env:", "environment:"))
        .with("later.yaml", NUDGES.replace(": 1\n", ": 2\n"));
    for (flags, complaint) in [
        ("--nudges typo.yaml", "unknown field `environment`"),
        ("--nudges later.yaml", "later.yaml:1:"),
        ("--nudges crd.yaml", "not a nudges file"),
        ("--write-profile old.yaml", "old.yaml exists already"),
    ] {
        let ran = rehearse(&folder, flags, &["good"]);
        assert!(ran.code == 2 && ran.err.contains(complaint), "{flags}: {}", ran.err);
    }
}
