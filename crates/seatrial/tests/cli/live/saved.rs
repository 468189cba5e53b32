//! `plan --out` and `apply --plan`.

use std::fs;

use seatrial_cluster::programs::{self, Program};
use seatrial_model::Value;

use super::site::{Site, client};
use super::updates;
use crate::support::{Ran, config_map, repository};

fn apply(site: &Site) -> Ran {
    Ran::of(&mut site.on_sandbox(site.folder.command("apply --plan saved.json")), "")
}

fn saved_site() -> Site {
    let [old, new] = updates::secret_retyped();
    let site = Site::new("kubectl", &[old + &config_map("c", "a: old"), new + &config_map("c", "a: new")]);
    site.run("plan --out saved.json");
    site
}

#[test]
fn a_saved_plan_holds_no_secret_value_and_is_carried_out_once() {
    let site = saved_site();
    let saved = fs::read_to_string(site.folder.path().join("saved.json")).unwrap();
    assert!(saved.contains("\"planVersion\": 1") && !saved.contains("hunter2") && !saved.contains("aHVudGVy"));
    let ran = apply(&site);
    assert!(ran.code == 0 && ran.err.contains("the context sandbox"), "{}", ran.err);
    assert_eq!(site.get("v1/ConfigMap", "c")["data"]["a"].text(), "new");
    assert!(apply(&site).err.contains("the cluster has moved"));
}

#[test]
fn a_saved_plan_is_refused_once_an_input_or_the_cluster_has_moved() {
    let site = saved_site();
    let input = site.folder.path().join("new.yaml");
    let planned = fs::read_to_string(&input).unwrap();
    fs::write(&input, planned.replace("hunter2", "hunter3")).unwrap();
    let ran = apply(&site);
    assert!(ran.code == 1 && ran.err.contains("the inputs are not those of the plan: Secret"), "{}", ran.err);

    fs::write(&input, planned).unwrap();
    site.edit("v1/ConfigMap", "c", "data: {b: theirs}");
    let ran = apply(&site);
    assert!(ran.code == 1 && ran.err.contains("the cluster has moved"), "{}", ran.err);
    assert_eq!(site.get("v1/ConfigMap", "c")["data"]["a"].text(), "old");
}

#[test]
fn a_plan_of_format_1_is_carried_out_on_its_own_cluster_only() {
    let new = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {a: b}\n---\n\
        apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {password: hunter2}\n";
    let site = Site::new("kubectl", &[config_map("other", "a: b"), new.into()]);
    let sample = fs::read_to_string(repository().join("tests/samples/plan-1.json")).unwrap();
    let mut saved = Value::from_json(&sample.replace("saved-1", &site.namespace)).unwrap();
    let applied = |saved: &Value| {
        fs::write(site.folder.path().join("saved.json"), saved.to_json()).unwrap();
        apply(&site)
    };
    assert!(applied(&saved).err.contains("made for another cluster"));

    saved.set("cluster", seatrial_cluster::live::identity(client()).unwrap());
    let ran = applied(&saved);
    assert_eq!(ran.code, 0, "{}", ran.err);
    assert_eq!(site.get("v1/ConfigMap", "c")["data"]["a"].text(), "b");
}

#[test]
fn values_beside_a_drawn_one_are_checked_and_escaped_ones_are_withheld() {
    let template = "apiVersion: v1\nkind: Secret\nmetadata: {name: app}\n\
        stringData: {ini: '{{ randAlphaNum 8 }} {{ .Values.host }}', dsn: '{{ .Values.dsn }}'}\n";
    let site = Site::new("helm4", &[template.into(), String::new()]);
    let helm = programs::find(Program::Helm, Some("4")).unwrap();
    let run = |flags: &str| {
        let arguments = format!("{flags} --set dsn=a\\,hunter2");
        Ran::of(site.on_sandbox(site.folder.command(&arguments)).env("HELM_BIN", &helm), "")
    };
    let values = site.folder.path().join("values.yaml");
    fs::write(&values, "host: staging").unwrap();
    run(&format!("plan --to chart --values values.yaml --release app -n {} --out saved.json", site.namespace));
    assert!(!fs::read_to_string(site.folder.path().join("saved.json")).unwrap().contains("hunter2"));
    fs::write(&values, "host: production").unwrap();
    let ran = run("apply --plan saved.json");
    assert!(ran.code == 1 && ran.err.contains("the chart or its values"), "{}", ran.err);
    fs::write(&values, "host: staging").unwrap();
    assert_eq!(run("apply --plan saved.json").code, 0);
}

#[test]
fn a_set_value_is_withheld_though_its_secret_is_embedded_or_spells_it_otherwise() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\n\
        data: {seed: '{apiVersion: v1, kind: Secret, stringData: {dsn: \"{{ .Values.dsn }}\"}}'}\n---\n\
        apiVersion: v1\nkind: Secret\nmetadata: {name: app}\n\
        stringData: {a: '{{ join \",\" .Values.clients }}', b: 'https://h/?x={{ urlquery .Values.hook }}'}\n";
    let site = Site::new("helm4", &[template.into(), String::new()]);
    let flags = "--release app --set dsn=hunter2-hunter2 --set clients={a-hunter2,b-hunter2} --set hook=c/hunter2+d \
        --set tier=production --out saved.json";
    let mut command = site.on_sandbox(site.folder.command(&format!("plan --to chart -n {} {flags}", site.namespace)));
    let ran = Ran::of(command.env("HELM_BIN", programs::find(Program::Helm, Some("4")).unwrap()), "");
    let saved = fs::read_to_string(site.folder.path().join("saved.json")).expect(&ran.err);
    assert!(!saved.contains("hunter2") && saved.contains("tier=production"), "{saved}");
}
