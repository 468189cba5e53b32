//! The objects that make up a Store.

use std::hash::{BuildHasher, RandomState};

use seatrial_model::Value;
use serde_json::{Value as Json, json};

pub fn random_word() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

fn labels(store: &Value) -> Json {
    json!({"store": store.at("metadata.name")})
}

fn child(store: &Value, api_version: &str, kind: &str, suffix: &str) -> Json {
    let name = store.at("metadata.name").text();
    let owner = json!({"apiVersion": store["apiVersion"], "kind": store["kind"], "name": name, "uid": store.at("metadata.uid")});
    json!({"apiVersion": api_version, "kind": kind, "metadata": {
        "name": format!("{name}{suffix}"),
        "namespace": store.at("metadata.namespace"),
        "labels": labels(store),
        "ownerReferences": [owner],
    }})
}

pub fn identity(store: &Value, first_spec: Option<String>) -> Json {
    let mut object = child(store, "v1", "ConfigMap", "-identity-");
    object["metadata"]["generateName"] = object["metadata"]["name"].take();
    object["data"] = json!({"clusterId": random_word(), "since": store.at("metadata.creationTimestamp")});
    if let Some(spec) = first_spec {
        object["data"]["firstSpec"] = spec.into();
    }
    object
}

pub fn credentials(store: &Value) -> Json {
    let mut object = child(store, "v1", "Secret", "-admin");
    object["stringData"] = json!({"password": format!("pw-{}", random_word())});
    object
}

/// One value that holds both a setting and something generated.
pub fn configuration(store: &Value, password: &str) -> Json {
    let mut object = child(store, "v1", "Secret", "-config");
    object["stringData"] =
        json!({"store.conf": format!("cache_entries={} password={password}\n", store.at("spec.cacheEntries"))});
    object
}

pub fn service(store: &Value, round: Option<String>) -> Json {
    let mut object = child(store, "v1", "Service", "");
    object["spec"] = json!({"type": "NodePort", "selector": labels(store), "ports": [{"port": 7000}]});
    if let Some(round) = round {
        object["metadata"]["annotations"] = json!({"round": round});
    }
    object
}

pub fn stateful_set(store: &Value, identity: &Value, annotates_claims: bool) -> Json {
    let identity = identity.at("metadata.name");
    let mut claim = json!({
        "metadata": {"name": "data"},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
    });
    if annotates_claims {
        claim["metadata"]["annotations"] = json!({"team": store.at("metadata.annotations.team")});
    }
    let container = json!({
        "name": "store",
        "image": format!("example.com/store:{}", store.at("spec.version").text()),
        "resources": {"limits": {"memory": store.at("spec.memory")}},
        "volumeMounts": [{"name": "data", "mountPath": "/data"}, {"name": identity, "mountPath": "/identity"}],
    });
    let mut object = child(store, "apps/v1", "StatefulSet", "");
    object["spec"] = json!({
        "replicas": store.at("spec.replicas"),
        "serviceName": store.at("metadata.name"),
        "selector": {"matchLabels": labels(store)},
        "template": {
            "metadata": {"labels": labels(store)},
            "spec": {"containers": [container], "volumes": [{"name": identity, "configMap": {"name": identity}}]},
        },
        "volumeClaimTemplates": [claim],
    });
    object
}
