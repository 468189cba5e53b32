//! Argo CD and Flux as appliers.

use std::fs;

use seatrial_lab::case::{Case, read_truth};
use seatrial_model::{Value, object, yaml};

use crate::recorded::assert_plans_match;
use crate::support::{Folder, Ran, config_map, repository};

#[test]
fn plans_match_what_the_engines_did() {
    let recorded = read_truth(&repository().join("tests/gitops/engines.json.gz")).unwrap();
    let case = |(name, runs): (&seatrial_model::Text, &Value)| {
        let folder = repository().join("tests").join(name.as_str());
        let mut about = yaml::parse(&fs::read_to_string(folder.join("case.yaml")).unwrap()).unwrap();
        // What harms under every other applier harms under these.
        if about["harm"].items().len() == 4 {
            about.set("harm", vec![Value::from("argocd"), "flux".into()]);
        }
        Case { folder, about, truth: object! {"kubernetes": recorded["kubernetes"].clone(), "runs": runs.clone()} }
    };
    let cases: Vec<Case> = recorded["cases"].entries().map(case).collect();
    assert!(cases.len() > 200);
    assert_plans_match(&cases);
}

fn plan_case(name: &str, flags: &str) -> Ran {
    let folder = Folder::new();
    let mut command = folder.command(&format!("plan --from old.yaml --to new.yaml -o json {flags}"));
    Ran::of(command.current_dir(repository().join("tests/gitops").join(name)), "")
}

#[test]
fn each_option_has_its_finding() {
    for (case, flags, rule, severity, words) in [
        ("forced-claim-class-change", "--with flux", "recreated", "error", "deleted and created again"),
        ("forced-invalid-object", "--with flux", "recreated", "error", "not created again"),
        ("forced-invalid-object", "--with argocd", "recreated", "warning", "put back"),
        ("forced-job-image-change", "--with flux", "recreated", "note", "runs again"),
        ("if-not-present-changed", "--with flux", "not-synced", "warning", "Flux will not apply"),
        ("claim-pruned", "--synced-by argocd.yaml", "data-deleted", "error", "Argo CD deletes it"),
        ("claim-pruned", "--with flux", "left-behind", "note", "Pruning is off"),
        ("crd-dropped-with-pruning", "--with argocd --prune", "left-behind", "note", "never prunes a CRD"),
    ] {
        let finding = plan_case(case, flags).finding(rule);
        assert!(finding["severity"].text() == severity && finding["message"].text().contains(words), "{finding}");
    }
}

fn deployment(replicas: u32, image: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{replicas: {replicas}, selector: \
         {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: \
         [{{name: app, image: '{image}'}}]}}}}}}}}"
    )
}

fn application(options: &str, ignored: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n  \
         syncPolicy: {{syncOptions: [{options}]}}\n  ignoreDifferences: [{{group: apps, kind: Deployment, {ignored}}}]\n"
    )
}

#[test]
fn ignored_differences_stay_only_if_the_sync_respects_them() {
    let owned = "name: web, uid: '1', managedFields: [{manager: scaler, operation: Update, fieldsV1: {'f:spec': {'f:replicas': {}}}}]";
    let plan = |options: &str, ignored: &str| {
        let stored = Folder::update(deployment(7, "web:1"), deployment(7, "web:1")).plan("-o json").json();
        let mut stored = stored["objects"].items()[0]["result"].clone();
        stored.set("metadata", yaml::parse(&format!("{{{owned}}}")).unwrap());
        let folder = Folder::update(deployment(2, "web:1"), deployment(2, "web:2"));
        let folder = folder.with("state.json", stored.to_json()).with("app.yaml", application(options, ignored));
        folder.plan("-o json --state state.json --synced-by app.yaml")
    };
    let spec = |ran: &Ran| ran.json()["objects"].items()[0].at("result.spec").clone();
    let respects = "RespectIgnoreDifferences=true";
    for ignored in
        ["jsonPointers: [/spec/replicas]", "jqPathExpressions: [.spec.replicas]", "managedFieldsManagers: [scaler]"]
    {
        let ran = plan(respects, ignored);
        assert_eq!((spec(&ran)["replicas"].as_int(), ran.code), (Some(7), 0), "{ignored}");
        assert_eq!(ran.finding("not-synced")["severity"].text(), "note");
        assert_eq!(spec(&plan("", ignored))["replicas"].as_int(), Some(2));
    }
    let image =
        plan(respects, r#"jqPathExpressions: ['.spec.template.spec.containers[]? | select(.name == "app") | .image']"#);
    assert!(spec(&image).to_json().contains("web:1"));
    assert_eq!(image.finding("not-synced")["severity"].text(), "warning");
    assert!(
        plan(respects, "jqPathExpressions: ['.spec | paths']").finding("not-checked")["message"].text().contains("jq")
    );
}

#[test]
fn a_helm_release_decides_what_becomes_of_crds() {
    let crds_after = |upgrade: &str| {
        let release = format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: a}}\nspec: {{upgrade: {upgrade}}}"
        );
        let folder = Folder::new().with("release.yaml", release);
        let flags = format!("--synced-by {}", folder.path().join("release.yaml").display());
        plan_case("crds-folder-is-updated", &flags).json()["objects"].items()[0]["action"].text().to_owned()
    };
    assert_eq!(["{}", "{crds: Skip}", "{crds: CreateReplace}"].map(crds_after), ["unchanged", "unchanged", "update"]);
}

#[test]
fn flux_refuses_an_object_that_is_declared_twice() {
    let ran = Folder::case("merge/identical-object-listed-twice").plan("-o json --with flux");
    assert!(ran.finding("denied")["message"].text().contains("Kustomize"));
}

#[test]
fn synced_by_needs_one_object_that_syncs() {
    let two = format!("{0}---\n{0}", application("", ""));
    for (file, cause) in [(config_map("a", "k: v"), "holds no Argo CD Application"), (two, "holds 2 objects")] {
        let ran = Folder::update("", config_map("a", "k: v")).with("app.yaml", file).plan("--synced-by app.yaml");
        assert!(ran.code == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}
