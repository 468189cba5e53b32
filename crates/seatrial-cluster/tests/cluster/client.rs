use seatrial_cluster::client::{Client, DeleteOptions, Error, ListOptions, PatchType, Resource, WriteOptions};
use serde_json::json;

use crate::{SHARED, eventually};

fn config_maps() -> Resource {
    SHARED.client().resource("v1", "ConfigMap").unwrap().unwrap()
}

#[test]
fn writes_honour_their_options_and_refusals_are_typed() {
    let (client, target) = (SHARED.client(), config_maps().at(None, "writes"));
    let write = WriteOptions::default();
    let object =
        |value| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "writes"}, "data": {"a": value}});

    client.create(&target, &object("1"), &WriteOptions { dry_run: true, ..write }).unwrap();
    assert_eq!(client.get(&target).unwrap(), None);
    let first = client.create(&target, &object("1"), &write).unwrap().object;
    assert!(client.create(&target, &object("1"), &write).unwrap_err().is_already_exists());

    let other = WriteOptions { manager: "other one", ..write };
    let conflict = client.patch(&target, PatchType::Apply, &object("2"), &other).unwrap_err();
    assert!(conflict.is_conflict());
    assert_eq!(conflict.status().unwrap().causes[0].field, ".data.a");
    client.patch(&target, PatchType::Apply, &object("2"), &WriteOptions { force: true, ..other }).unwrap();
    assert!(client.update(&target, &first, &write).unwrap_err().is_conflict());

    let stray = json!({"stray": 1});
    assert_eq!(
        client.patch(&target, PatchType::Strategic, &stray, &write).unwrap().warnings,
        [r#"unknown field "stray""#]
    );
    assert!(client.patch(&target, PatchType::Merge, &stray, &WriteOptions { strict: true, ..write }).is_err());
    let bad_key = json!([{"op": "add", "path": "/data/not a key", "value": ""}]);
    assert!(client.patch(&target, PatchType::Json, &bad_key, &write).unwrap_err().is_invalid());

    let stale = DeleteOptions { resource_version: first.at("metadata.resourceVersion").as_str(), ..Default::default() };
    assert!(client.delete(&target, &stale).unwrap_err().is_conflict());
    assert!(client.delete(&target, &DeleteOptions { dry_run: true, ..Default::default() }).unwrap());
    assert!(
        client
            .delete(&target, &DeleteOptions { uid: first.at("metadata.uid").as_str(), ..Default::default() })
            .unwrap()
    );
    assert!(!client.delete(&target, &DeleteOptions::default()).unwrap());
}

#[test]
fn an_empty_name_never_addresses_the_collection() {
    let nameless = config_maps().at(None, "");
    assert!(matches!(SHARED.client().delete(&nameless, &DeleteOptions::default()), Err(Error::Malformed(_))));
}

#[test]
fn a_list_longer_than_a_page_comes_whole_and_a_throttled_reader_gets_through() {
    let (client, resource) = (SHARED.client(), config_maps());
    let names: Vec<_> = (0..510).map(|index| format!("paged-{index:03}")).collect();
    let created = client.batch(&names, |name| {
        let object = json!({"metadata": {"name": name, "labels": {"test": "paged"}}});
        let written = client.create(&resource.at(None, name), &object, &WriteOptions::default()).unwrap();
        written.object.at("metadata.name").text().to_owned()
    });
    assert_eq!(created, names);

    let rules = json!([{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["list"]}]);
    let reader = Client::connect(Some(&SHARED.add_user("reader", &rules).unwrap()), None).unwrap();
    let paged = ListOptions { labels: "test in (paged)", ..ListOptions::default() };
    eventually("the server throttles a reader", || {
        for listed in reader.batch(&[(); 3], |()| reader.list(&resource, &paged).unwrap()) {
            assert_eq!(listed.iter().map(|item| item.at("metadata.name").text()).collect::<Vec<_>>(), names);
            assert_eq!(listed[509]["kind"].text(), "ConfigMap");
        }
        std::fs::read_to_string(SHARED.audit_log()).unwrap().contains(r#""code":429"#)
    });
    assert!(reader.get(&resource.at(None, "paged-000")).unwrap_err().is_forbidden());
}

#[test]
fn discovery_sees_a_crd_that_was_missing_before() {
    let client = SHARED.client();
    assert_eq!(client.resource("example.com/v1", "Gadget").unwrap(), None);
    let crd = json!({"metadata": {"name": "gadgets.example.com"}, "spec": {
        "group": "example.com", "scope": "Cluster", "names": {"kind": "Gadget", "plural": "gadgets"},
        "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}],
    }});
    let crds = client.resource("apiextensions.k8s.io/v1", "CustomResourceDefinition").unwrap().unwrap();
    client.create(&crds.at(None, ""), &crd, &WriteOptions::default()).unwrap();
    let gadgets = Resource::cluster_scoped("example.com/v1", "Gadget", "gadgets");
    eventually("it is served", || client.resource("example.com/v1", "Gadget").unwrap().as_ref() == Some(&gadgets));
    eventually("it is listed", || client.api_versions().unwrap().contains(&gadgets.api_version));
}

#[test]
fn a_missing_context_or_file_is_named() {
    let error = |result: Result<Client, Error>| result.err().unwrap().to_string();
    assert!(error(Client::connect(Some(SHARED.kubeconfig()), Some("elsewhere"))).contains("elsewhere"));
    assert!(error(Client::connect(Some(&SHARED.folder().join("absent")), None)).contains("absent"));
}
