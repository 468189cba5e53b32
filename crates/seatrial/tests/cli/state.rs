//! What `--state` says, and what it leaves unsaid.

use seatrial_model::{Path, Value};

use crate::charts::{deployment, object};
use crate::support::{Folder, config_map, repository};

#[test]
fn a_stored_field_that_the_model_lacks_is_neither_refused_nor_dropped() {
    let old = deployment("web", "a");
    let new = old.replace("spec:\n  selector", "spec:\n  replicas: 2\n  selector");
    let container = Path::of("spec.template.spec.containers").index(0);
    let later =
        [Path::of("spec.template.spec.laterField"), container.field("laterField"), Path::of("status.laterField")];
    for applier in ["kubectl", "server-side", "helm3", "helm4", "argocd", "flux"] {
        let flags = format!("--with {applier} -o json");
        let mut stored = object(&Folder::update(&old, &old).plan(&flags), "web")["result"].clone();
        stored.entry("metadata").set("uid", "1");
        later.iter().for_each(|path| path.put(&mut stored, "x".into()));
        let plan = |old: &str, new: &str| {
            Folder::update(old, new).with("state.json", stored.to_json()).plan(&format!("{flags} --state state.json"))
        };
        let ran = plan(&old, &new);
        assert_eq!(ran.rules(), [""; 0], "{applier}");
        let result: Value = object(&ran, "web")["result"].clone();
        assert!(later.iter().all(|path| path.find(&result) == path.find(&stored)), "{applier}: {result}");

        // Flux passes a manifest through Go types of its own, whatever the server knows.
        if applier != "flux" {
            let declaring = |text: &str, name: &str| format!("{text}      laterField: {name}\n");
            assert_eq!(plan(&declaring(&old, "x"), &declaring(&new, "x")).rules(), [""; 0], "{applier}");
            assert_eq!(
                plan(&declaring(&old, "x"), &declaring(&new, "z")).rules(),
                ["pods-restart", "not-checked"],
                "{applier}"
            );
        }

        let mistyped = plan(&old, &new.replace("replicas", "replica")).json();
        assert_eq!(mistyped["findings"].items()[0]["path"].text(), "spec.replica", "{applier}");
    }
}

#[test]
fn a_state_that_says_nothing_of_the_update_is_noted() {
    let snapshot = std::fs::read_to_string(repository().join("tests/samples/snapshot-1.json")).unwrap();
    let plan = |state: &str, namespace: &str| {
        let folder = Folder::update(config_map("a", "k: v"), config_map("a", "k: v")).with("state.json", state);
        folder.plan(&format!("--state state.json -n {namespace} -o json"))
    };
    for (state, expected) in [("", "state.json is empty"), (&snapshot, "holds nothing in shop")] {
        assert!(plan(state, "shop").finding("not-checked")["message"].text().contains(expected));
    }
    for state in ["{apiVersion: v1, kind: List, items: []}", &snapshot] {
        assert_eq!(plan(state, "default").rules(), [""; 0]);
    }
}
