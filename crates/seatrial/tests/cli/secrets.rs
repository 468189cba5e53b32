//! No Secret value is printed without `--show-secrets`.

use crate::support::Folder;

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
