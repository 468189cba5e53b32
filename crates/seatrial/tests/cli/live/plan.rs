use seatrial_cluster::client::{Resource, WriteOptions};
use seatrial_model::{Value, yaml};

use super::site::{SANDBOX, Site, client, eventually};
use super::updates::{self, recorded};
use crate::support::{Folder, Ran, config_map};

fn user(name: &str, resources: &str) -> String {
    let rules = yaml::parse(&format!("[{{apiGroups: ['*'], resources: [{resources}], verbs: [get, list]}}]")).unwrap();
    format!("--kubeconfig {}", SANDBOX.add_user(name, &rules).unwrap().display())
}

#[test]
fn the_applier_is_worked_out_and_the_server_confirms() {
    for applier in ["kubectl", "server-side", "helm3", "helm4"] {
        let site = Site::new(applier, &recorded("server/immutable-configmap-data-changed"));
        let before = site.get("v1/ConfigMap", "flags");
        let plan = site.expect(1, "plan -o json");
        assert_eq!(plan.json()["applier"].text(), applier);
        assert_eq!(plan.rules(), ["immutable-field"]);
        assert_eq!(plan.finding("immutable-field")["evidence"].text(), "server");
        assert_eq!(site.get("v1/ConfigMap", "flags"), before);
    }
}

#[test]
fn get_and_list_are_enough_and_what_is_hidden_is_unknown() {
    let site = Site::new("helm3", &updates::duplicate_env());
    let reader = user("reader", "'*'");
    let plan = site.expect(1, &format!("plan -o json {reader}"));
    assert_eq!(plan.finding("lost-in-merge")["evidence"].text(), "model");
    assert!(plan.finding("not-readable")["message"].text().contains("could not be confirmed"));
    assert!(site.expect(1, &format!("apply --yes {reader}")).err.contains("may not make every write"));

    let plan = site.expect(0, &format!("plan -o json {}", user("stranger", "namespaces")));
    assert!(
        plan.rules().iter().all(|rule| rule == "not-readable") && plan.out.contains("billing may not be read"),
        "{}",
        plan.out
    );
}

/// Refuses every ConfigMap of the site that has the key `banned`.
fn ban(site: &Site) {
    let namespace = &site.namespace;
    let policy = "spec: {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [configmaps], \
                  operations: [CREATE]}]}, validations: [{expression: \"!has(object.data.banned)\", message: not here}]}";
    let binding = format!(
        "spec: {{policyName: {namespace}, validationActions: [Deny], matchResources: {{namespaceSelector: \
         {{matchLabels: {{kubernetes.io/metadata.name: {namespace}}}}}}}}}"
    );
    for (plural, spec) in [("validatingadmissionpolicies", policy), ("validatingadmissionpolicybindings", &binding)] {
        let at = Resource::cluster_scoped("admissionregistration.k8s.io/v1", "", plural).at(None, namespace);
        let body = yaml::parse(&format!("metadata: {{name: {namespace}}}\n{spec}")).unwrap();
        client().create(&at, &body, &WriteOptions::default()).unwrap();
    }
}

#[test]
fn a_policy_overrules_the_model_and_stops_a_replacement_before_the_deletion() {
    let frozen = |key: &str| config_map("flags", &format!("{key}: x")) + "immutable: true\n";
    let site = Site::new("kubectl", &[frozen("fine"), frozen("banned") + &config_map("more", "banned: x")]);
    ban(&site);
    eventually("the policy is in force", || site.run("plan -o json").rules().contains(&"denied".into()));
    let denied = site.run("plan -o json").finding("denied");
    assert!(denied["message"].text().contains("not here") && denied["evidence"].text() == "server", "{denied}");

    let before = site.get("v1/ConfigMap", "flags");
    std::fs::write(site.folder.path().join("new.yaml"), frozen("banned")).unwrap();
    assert!(site.expect(1, "apply --yes").err.contains("not here"));
    assert_eq!(site.get("v1/ConfigMap", "flags"), before);
}

#[test]
fn a_dry_run_that_lacks_what_the_update_creates_is_no_rejection() {
    let namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: SITE-new}\n";
    let inside = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: SITE-new}\n";
    let kept = config_map("kept", "a: b");
    let site = Site::new("kubectl", &[kept.clone(), kept + namespace + inside]);
    assert_eq!(site.expect(0, "plan -o json").rules(), [""; 0]);
}

#[test]
fn an_offline_plan_shows_its_route_only_where_it_is_not_plain() {
    let [old, new] = updates::claim_grown();
    let folder = Folder::update(&old, new);
    let report = folder.plan("-o json").json();
    let actions: Vec<_> = report["route"]["steps"].items().iter().map(|step| step["action"].text()).collect();
    assert_eq!(actions, ["grow-claims", "delete", "create", "run-applier"]);
    assert!(folder.plan("").out.contains("2. Delete StatefulSet db, leaving its pods running"));

    let plain = Folder::update(&old, old.replace("db:1", "db:2"));
    assert!(!plain.plan("").out.contains("oute"));
    assert_eq!(plain.plan("-o json").json()["route"]["obstacles"], Value::from(Vec::new()));
}

#[test]
fn a_namespace_that_the_applier_creates_is_not_missing() {
    let application = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: \
        {destination: {namespace: by-argo}, syncPolicy: {syncOptions: [CreateNamespace=true]}}}";
    let helm_release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: \
        {targetNamespace: by-flux, install: {createNamespace: true}}}";
    let folder = Folder::new().chart("app", &config_map("c", "a: b")).with("c.yaml", config_map("c", "a: b"));
    for controller in [application, helm_release] {
        for (text, expected) in
            [(controller.into(), &[][..]), (controller.replace("true", "false"), &["missing-namespace"])]
        {
            std::fs::write::<_, String>(folder.path().join("sync.yaml"), text).unwrap();
            let mut command = folder.command("plan --to c.yaml --synced-by sync.yaml -o json");
            assert_eq!(Ran::of(command.env("KUBECONFIG", SANDBOX.kubeconfig()), "").rules(), expected, "{controller}");
        }
    }
    for major in ["3", "4"] {
        assert_eq!(folder.with_helm(major, "helm install-plugin").code, 0);
        for (flag, code) in [("", 1), ("--create-namespace", 0)] {
            for program in ["seatrial upgrade", "upgrade"] {
                let arguments = format!("{program} --install shop app -n by-helm{major} {flag}");
                let ran = folder.helm(major, &arguments, SANDBOX.kubeconfig());
                assert_eq!(ran.code, code, "{arguments}\n{}{}", ran.out, ran.err);
            }
        }
    }
}

#[test]
fn what_kubectl_create_wrote_is_no_drift_and_a_later_edit_is() {
    let secret = |value| format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, stringData: {{b: {value}}}}}");
    let site = Site::new("kubectl", &[secret("first"), secret("second")]);
    assert_eq!([site.tool("delete -f old.yaml").code, site.tool("create --save-config -f old.yaml").code], [0, 0]);
    assert!(site.expect(0, "plan -o json").rules().is_empty());
    site.edit("v1/Secret", "a", "data: {b: dGhpcmQ=}");
    assert!(
        site.run("plan -o json").finding("drift-overwritten")["fix"].text().starts_with("Copy the cluster's value")
    );
}
