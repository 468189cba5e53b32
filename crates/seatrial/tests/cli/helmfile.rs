//! Whole helmfile repositories, with the real helmfile.

use crate::argo::{chart, deployment};
use crate::checkout::*;
use crate::support::config_map;

const FILE: &str = "helmfile.yaml.gotmpl";

fn releases(more: &str) -> String {
    format!("releases:\n- name: web\n  namespace: shop\n  chart: ./chart\n  {}\n", more.replace('\n', "\n  "))
}

fn with_file(text: &str) -> Repository {
    chart(Repository::empty(), "chart", &deployment("web", "{{ .Values.label }}", "web:1"))
        .with("chart/values.yaml", "label: a")
        .with(FILE, text)
}

#[test]
fn each_environment_is_a_cluster() {
    let file = "environments:\n  prod: {values: [prod.yaml]}\n  test: {values: [{label: a}]}\n---\n".to_owned()
        + &releases("values: [web.yaml.gotmpl]");
    let own = with_file(&file)
        .with("prod.yaml", "label: a")
        .with("web.yaml.gotmpl", "label: {{ .Values.label }}-{{ .Environment.Name }}");
    let own = own.commit().with("prod.yaml", "label: b");
    let finding = own.plan("").finding("immutable-field");
    assert_eq!([finding["cluster"].text(), finding["release"].text()], ["prod", "Release/shop/web"]);
    assert_eq!(own.alarms("--cluster test"), NONE);
}

#[test]
fn a_values_file_is_named_as_unread_only_if_no_release_changes() {
    let file = "environments:\n  prod: {values: [values/prod.yaml]}\n---\n".to_owned()
        + &releases("values: [{label: '{{ .Values.label }}'}]")
        + "- {name: failing, chart: ./chart, values: [absent.yaml, values/later.yaml]}\n";
    for (edited, rule) in [
        ("values/prod.yaml", "immutable-field"),
        ("values/prod.yml", "input-skipped"),
        ("values/later.yaml", "build-fails"),
    ] {
        let own = with_file(&file).with("values/prod.yaml", "label: a").with("values/later.yaml", "label: a").commit();
        assert_eq!(own.with(edited, "label: b").plan("").rules(), [rule], "{edited}");
    }
}

#[test]
fn a_helmfile_may_have_any_name_and_take_in_others() {
    let inner =
        |label: &str| format!("releases: [{{name: web, chart: ../chart, set: [{{name: label, value: {label}}}]}}]\n");
    let own = chart(Repository::empty(), "chart", &deployment("web", "{{ .Values.label | default \"a\" }}", "web:1"))
        .with("clusters/east.yaml", "releases:\n- name: web\n  chart: ../chart\n")
        .with(
            "clusters/west.yaml",
            "helmfiles:\n- ../parts/helmfile.yaml\nreleases:\n- name: b\n  chart: ../chart\n  namespace: b\n",
        )
        .with("parts/helmfile.yaml", inner("a"))
        .commit();
    assert_eq!(
        own.with("parts/helmfile.yaml", inner("b")).plan("").finding("immutable-field")["cluster"].text(),
        "west"
    );
}

#[test]
fn a_pull_request_runs_no_program_unless_it_is_trusted() {
    for (text, is_planned) in [
        (
            "hooks:\n- events: [prepare]\n  command: /bin/sh\n  args: [-c, 'echo > MARK']\n".to_owned() + &releases(""),
            true,
        ),
        (releases("hooks:\n- events:\n  - prepare\n  command: /bin/sh\n  args: [-c, 'echo > MARK']"), true),
        (releases("labels: {a: 'b{{ exec \"/bin/sh\" (list \"-c\" \"echo > MARK\") }}'}"), false),
    ] {
        let own = with_file(&releases("")).commit().with("chart/values.yaml", "label: b");
        let mark = own.cache.path().join("mark");
        let own = own.with(FILE, text.replace("MARK", mark.to_str().unwrap()));
        let ran = own.plan("");
        assert_eq!(
            (ran.rules()[0].as_str(), mark.exists()),
            (if is_planned { "immutable-field" } else { "not-checked" }, false),
            "{text}"
        );
        assert_eq!(
            (own.alarms("--trust-helmfile"), mark.exists()),
            (vec!["error immutable-field".into()], true),
            "{text}"
        );
    }
}

#[test]
fn a_pull_request_sees_neither_the_environment_nor_other_files() {
    let own = chart(with_file(&releases("")), "chart", &config_map("shown", "a: '{{ .Values.label }}'")).commit();
    let file = own.cache.path().join("private");
    std::fs::write(&file, "hunter2").unwrap();
    let mut own = own;
    for action in [
        format!("readFile \"{}\"", file.display()),
        "env \"WORD\"".into(),
        "requiredEnv \"WORD\"".into(),
        format!("fetchSecretValue \"ref+file://{}\"", file.display()),
    ] {
        own = own.with(FILE, releases(&format!("values: [{{label: 'x{{{{ {action} }}}}'}}]")));
        let ran = crate::support::Ran::of(own.command("plan --base main -o json").env("WORD", "hunter2"), "");
        assert!(ran.code == 0 && !ran.out.contains("hunter2"), "{action}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn a_template_that_fails_fails_only_its_release() {
    let file = releases("values: [web.yaml.gotmpl]")
        + "- {name: other, namespace: other, chart: ./chart, values: [other.yaml.gotmpl]}\n";
    let own = with_file(&file).with("web.yaml.gotmpl", "label: a").with("other.yaml.gotmpl", "label: a").commit();
    let own = own.with("web.yaml.gotmpl", "label: b").with("other.yaml.gotmpl", "label: {{ .Values.none }}");
    assert_eq!(own.alarms(""), ["error immutable-field", "error build-fails"]);
}

#[test]
fn secrets_are_not_decrypted() {
    let own = with_file(&releases("secrets: [sealed.yaml]")).with("sealed.yaml", "{word: 'ENC[a]', sops: {}}").commit();
    let ran = own.with("sealed.yaml", "{word: 'ENC[b]', sops: {}}").plan("");
    assert!(ran.finding("not-checked")["message"].text().contains("encrypted"));
    let missing = with_file(&releases("secrets: [elsewhere.yaml]")).commit().with("chart/values.yaml", "label: b");
    assert_eq!(missing.alarms(""), ["warning immutable-field"]);
}

#[test]
fn patches_and_folders_of_manifests_are_followed() {
    let patch =
        "strategicMergePatches: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: -1}}]";
    assert_eq!(with_file(&releases("")).commit().with(FILE, releases(patch)).alarms(""), ["error invalid-object"]);
    let own = with_file("releases: [{name: raw, chart: ./raw}]")
        .with("raw/a.yaml", claim("orders"))
        .with("raw/b.yaml", config_map("b", "a: b"));
    assert_eq!(own.commit().without("raw/a.yaml").alarms(""), ["error data-deleted"]);
}

#[test]
fn a_helmfile_that_moves_or_gets_its_first_environment_keeps_its_releases() {
    let (own, changed) = (|| with_file(&releases("")).commit(), releases("values: [{label: b}]"));
    let moved = own().without(FILE).with("deploy/helmfile.yaml", changed.replace("./chart", "../chart"));
    assert_eq!(moved.alarms(""), ["error immutable-field"]);
    assert_eq!(
        own().with(FILE, format!("environments:\n  test: {{}}\n---\n{changed}")).alarms(""),
        ["error immutable-field"]
    );
}

#[test]
fn what_is_not_followed_is_not_called_safe() {
    for text in [
        releases("installed: {{ eq (env \"WITH_WEB\") \"\" }}"),
        format!("helmDefaults: {{args: [--set, label=b]}}\n{}", releases("")),
    ] {
        assert_eq!(with_file(&releases("")).commit().with(FILE, &text).plan("").rules(), ["not-checked"], "{text}");
    }
}

#[test]
fn a_helmfile_that_helmfile_refuses_fails_with_the_cause() {
    for (more, cause) in [("needs: [shop/db]", "needs shop/db"), ("instaled: false", "instaled")] {
        let finding = with_file(&releases("")).commit().with(FILE, releases(more)).plan("").finding("build-fails");
        assert!(finding["message"].text().contains(cause), "{finding}");
    }
}
