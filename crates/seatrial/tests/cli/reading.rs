//! The forms that manifests come in.

use crate::support::{Folder, Ran, case_file, config_map};

const INCIDENT: &str = "incidents/env-duplicate-pair-renamed";

#[test]
fn a_file_gives_the_same_plan_however_it_was_saved() {
    let (old, new) = (case_file(&format!("{INCIDENT}/old.yaml")), case_file(&format!("{INCIDENT}/new.yaml")));
    let new = format!(
        "{new}---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: text}}\ndata:\n  file: |\n    a\n    b\n"
    );
    let clean = Folder::update(&old, &new).plan("-o json").json();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", new.replace('\n', "\r\n")).encode_utf16().flat_map(order).collect()
    };
    let forms: [(&str, Vec<u8>); 8] = [
        ("CRLF", new.replace('\n', "\r\n").into()),
        ("byte-order mark", format!("\u{feff}{new}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("tab in a comment", new.replace("kind: Deployment", "kind: Deployment\t#\ttab").into()),
        ("empty documents", format!("{new}---\n---\n# nothing\n...\n---").into()),
        ("no last line break", new.trim_end().into()),
        ("Latin-1 comment", [new.as_bytes(), b"# caf\xe9\n"].concat()),
    ];
    for (form, bytes) in forms {
        assert_eq!(Folder::update(&old, bytes).plan("-o json").json(), clean, "{form}");
    }
}

#[test]
fn a_folder_is_read_recursively_and_other_files_are_noted() {
    let folder = Folder::new()
        .with("old.yaml", "")
        .with("new/a.yaml", config_map("a", "k: v"))
        .with("new/deep/b.json", r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}"#)
        .with("new/values.yaml", "kind: Deployment\nreplicas: 2\n")
        .with("new/.github/workflows/ci.yml", "on: push\njobs: {}\n")
        .with("new/README.md", "# text");
    let ran = folder.run("plan --from old.yaml --to new -o json");
    assert_eq!((ran.code, ran.json()["objects"].items().len()), (0, 2));
    let message = ran.finding("input-skipped")["message"].to_string();
    assert!(message.contains("values.yaml") && message.contains("ci.yml"), "{message}");
}

#[test]
fn standard_input_and_lists_keep_their_lines() {
    let list = "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n  data:\n    port: 80\n";
    let ran = Ran::of(&mut Folder::new().with("old.yaml", "").command("plan --from old.yaml -f - -o json"), list);
    let source = &ran.finding("invalid-object")["source"];
    assert_eq!((source["file"].text(), source["line"].as_int()), ("<stdin>", Some(7)));
}

#[test]
fn a_dump_on_the_old_side_is_taken_as_stored() {
    let dump = r#"
apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  namespace: default
  uid: 0a
  resourceVersion: "7"
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"mine":"1"}}'
data: {mine: "1", theirs: "2"}
"#;
    let report = Folder::update(dump, config_map("a", "added: '3'")).plan("-o json").json();
    assert_eq!(report["objects"].items()[0].at("result.data").to_json(), r#"{"added":"3","theirs":"2"}"#);
    assert!(report["findings"].is_zero());
}

#[test]
fn placeholders_and_encrypted_values_are_unknown_and_hide_no_other_fault() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  k: ENC[AES256_GCM,data:x,type:str]\nsops: {mac: x}\n";
    let workload = case_file(&format!("{INCIDENT}/new.yaml"))
        .replace("spec:\n  selector", "spec:\n  replicas: ${COUNT}\n  selector");
    for applier in ["kubectl", "server-side", "helm3", "helm4"] {
        let ran = Folder::update("", format!("{secret}---\n{workload}")).plan(&format!("-o json --with {applier}"));
        assert_eq!((ran.code, ran.rules()), (0, vec!["not-checked".to_owned(); 2]), "{applier}");
        let ran =
            Folder::update("", workload.replace("name: app", "name: App")).plan(&format!("-o json --with {applier}"));
        assert_eq!(ran.finding("invalid-object")["path"].text(), "spec.template.spec.containers[name=App].name");
    }
}

#[test]
fn documents_that_lone_carriage_returns_hide_are_noted() {
    let text = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: b}\n";
    let plan = |ending: &str| Folder::update("", text.replace('\n', ending)).plan("-o json");
    assert!(plan("\r").finding("not-checked")["message"].text().contains("only the first document of new.yaml"));
    assert_eq!(plan("\r\n").rules(), [""; 0]);
}
