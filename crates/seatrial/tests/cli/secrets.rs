//! No Secret value is printed without `--show-secrets`.

use crate::charts::{beside, kubectl};
use crate::support::{Folder, Ran};

/// `hunter2` and `swordfish`, plain and in base64.
const VALUES: [&str; 4] = ["hunter2", "aHVudGVyMg", "swordfish", "c3dvcmRmaXNo"];

fn secret(body: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n{body}\n")
}

#[test]
fn values_appear_in_no_output() {
    let old = secret("stringData:\n  password: hunter2\n  other: swordfish # was hunter2");
    let one_line = r#"{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"},"stringData":{"a":"hunter2"},"typo":"swordfish"},{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c"},"data":{"n":1}}]}"#;
    let updates = [
        secret("stringData:\n  password: swordfish"),
        secret("data:\n  password: hunter2!"),
        secret("data: {password: c3dvcmRmaXNo}\ntype: kubernetes.io/tls"),
        secret("stringData:\n  password: hunter2\n  password: swordfish"),
        secret("stringData: [hunter2]"),
        secret("stringData: swordfish"),
        secret("password: |\n  swordfish"),
        secret("stringData:\n  password: \"hunter2\n"),
        secret("stringData:\n  password: *hunter2"),
        secret("stringData:\n  password: !hunter2!x"),
        format!("{old}---\n{}", secret("stringData: {password: swordfish}")),
        secret("stringData: {password: swordfish}").replace("v1", "kore/v1"),
        one_line.into(),
        "{apiVersion: v1, kind: secret, metadata: {name: db}, stringData: {password: swordfish}}".into(),
        "{apiVersion: v1, kind: SECRET, metadata: {name: db}, stringData: {password: swordfish}}".into(),
    ];
    for new in updates {
        let folder = Folder::update(&old, &new);
        for flags in ["", "-v", "-o json", "-o json --with helm3", "--with helm3", "--with server-side"] {
            let ran = folder.plan(flags);
            let printed = ran.out + &ran.err;
            assert!(printed.contains("db") || ran.code == 2);
            assert!(VALUES.iter().all(|value| !printed.contains(value)), "{new}\n{flags}\n{printed}");
        }
    }
}

#[test]
fn a_change_is_shown_by_key_and_by_value_on_request() {
    let folder = Folder::update(secret("stringData: {password: hunter2}"), secret("stringData: {password: swordfish}"));
    assert!(folder.plan("").out.contains("data.password: (hidden) → (hidden)"));
    assert!(folder.plan("--show-secrets").out.contains("c3dvcmRmaXNo"));
}

#[test]
fn kustomize_errors_keep_their_reason_and_lose_the_values() {
    let patch =
        |body: &str| format!("resources: [s.yaml]\npatches:\n- patch: '{{apiVersion: v1, kind: Secret, {body}}}'");
    let replacement = "resources: [s.yaml]\nreplacements:\n- source: {kind: Secret, fieldPath: stringData.password, \
        options: {delimiter: x, index: 4}}\n  targets: [{select: {kind: Secret}, fieldPaths: [type]}]";
    for (kustomization, reason) in [
        ("secretGenerator: [{name: s, literals: [a=hunter2, swordfish]}]".into(), "invalid literal source"),
        ("secretGenerator: [{name: s, envs: [latin1.env]}]".into(), "has invalid utf8"),
        (patch("stringData: {a: swordfish}"), "unable to parse"),
        (patch("metadata: {name: db}, stringData: [swordfish]"), "expected MappingNode"),
        ("patchesStrategicMerge: ['{kind: Secret, stringData: {a: swordfish}}']".into(), "no such file"),
        (replacement.into(), "out of bounds"),
    ] {
        let folder = Folder::new()
            .with("top/kustomization.yaml", "resources: [../base]")
            .with("base/kustomization.yaml", &kustomization)
            .with("base/s.yaml", secret("stringData: {password: hunter2}"))
            .with("base/latin1.env", b"A=hunter2\xe9\n");
        let plan = |flags: &str| {
            Ran::of(beside(&mut folder.command(&format!("plan --from top --to top {flags}")), &kubectl(), &folder), "")
                .err
        };
        // The second is hunter2 as Go prints bytes.
        let leaks = |said: &str| ["hunter2", "104 117 110", "swordfish"].iter().any(|value| said.contains(value));
        let said = plan("");
        assert!(said.contains(reason) && !leaks(&said), "{kustomization}\n{said}");
        assert!(leaks(&plan("--show-secrets")), "{kustomization}");
    }
}
