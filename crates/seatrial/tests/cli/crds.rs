//! How changes to CRDs are graded and worded. The recorded cases check only that there is a finding.

use seatrial_model::Value;

use crate::support::{Folder, Ran, case_file};

fn plan(case: &str, flags: &str) -> Ran {
    let folder = Folder::case(&format!("crd/{case}"));
    if flags.contains("given.yaml") {
        return folder.with("given.yaml", case_file(&format!("crd/{case}/given.yaml"))).plan(flags);
    }
    folder.plan(flags)
}

fn grade(finding: &Value) -> String {
    format!("{} {}", finding["severity"].text(), finding["outcome"].text())
}

#[test]
fn a_stale_crd_is_graded_by_what_needs_it() {
    let cases = [
        ("crds-folder-descriptions-only", "note diverges"),
        ("crds-folder-schema-stale", "warning diverges"),
        ("crds-folder-new-crd-skipped", "warning diverges"),
        ("crds-folder-new-field-used", "error diverges"),
        ("crds-folder-enum-value-used", "error diverges"),
        ("crds-folder-new-version-used", "error diverges"),
        ("crds-folder-new-subchart-with-resource", "error diverges"),
        ("crds-folder-status-retyped", "error diverges"),
    ];
    for (case, expected) in cases {
        assert_eq!(grade(&plan(case, "--with helm3 -o json").finding("stale-crd")), expected, "{case}");
    }
}

#[test]
fn a_retyped_status_field_is_an_error_only_with_a_new_operator_and_the_crd_goes_first() {
    let [old, new] = ["old", "new"].map(|side| case_file(&format!("crd/crds-folder-status-retyped/{side}.yaml")));
    let finding = Folder::update(&old, &new).plan("--with helm4 -o json").finding("stale-crd");
    assert!(
        finding["message"].text().contains("widgets.example.com stale, so the new operator's status writes will fail")
    );
    assert!(finding["message"].text().contains("status.ready changes from a boolean to a string"), "{finding}");
    let steps: Vec<_> = finding["fix"].text().lines().collect();
    assert!(steps[0].contains("kubectl apply --server-side --force-conflicts") && steps[1].contains("helm upgrade"));
    assert!(steps[2].contains("status.ready that is still a boolean"));

    let same_operator = Folder::update(&old, new.replace("operator:2", "operator:1")).plan("--with helm4 -o json");
    assert_eq!(grade(&same_operator.finding("stale-crd")), "warning diverges");
}

#[test]
fn a_resource_that_needs_the_skipped_crd_is_not_blamed_for_a_typo() {
    for applier in ["helm3", "helm4"] {
        let mut rules = plan("crds-folder-new-field-used", &format!("--with {applier} -o json")).rules();
        rules.sort();
        assert_eq!(rules, ["crd-too-old", "stale-crd"], "{applier}");
    }
}

#[test]
fn each_stored_resource_gets_its_fate() {
    let cases = [
        ("stored-field-removed", "error destroys", "is pruned of spec."),
        ("stored-storage-version-lacks-field", "error destroys", "Widget main is pruned of spec.zone"),
        ("stored-list-becomes-object", "warning breaks", "Watcher docs becomes unreadable"),
        ("stored-pattern-added", "warning breaks", "Widget main becomes invalid: spec.zone must match"),
        ("stored-rule-added", "warning breaks", "Widget main becomes invalid"),
        ("stored-unused-field-removed", "note unknown", "will fit"),
    ];
    for (case, expected, words) in cases {
        let finding = plan(case, "--state given.yaml -o json").finding("incompatible-schema");
        assert_eq!(grade(&finding), expected, "{case}");
        assert!(finding["message"].text().contains(words), "{finding}");
    }
    for case in ["stored-type-widened", "stored-required-with-default"] {
        assert!(!plan(case, "--state given.yaml -o json").rules().contains(&"incompatible-schema".into()), "{case}");
    }
}

#[test]
fn without_stored_resources_a_removed_field_is_unknown() {
    assert_eq!(grade(&plan("stored-field-removed", "-o json").finding("incompatible-schema")), "note unknown");
}

#[test]
fn losing_a_default_is_no_loss_of_data() {
    let file = |name: &str| case_file(&format!("crd/stored-required-with-default/{name}.yaml"));
    let resource = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, uid: b}, spec: {zone: ZONE}}";
    for (zone, expected) in [("a", "note unknown"), ("b", "error destroys")] {
        let folder = Folder::update(file("new"), file("old")).with("state.yaml", resource.replace("ZONE", zone));
        assert_eq!(grade(&folder.plan("--state state.yaml -o json").finding("incompatible-schema")), expected);
    }
}

#[test]
fn a_crd_too_large_for_the_annotation_is_sent_to_server_side_apply() {
    let finding = plan("crd-outgrows-last-applied-annotation", "-o json").finding("invalid-object");
    assert!(finding["fix"].text().contains("--server-side"), "{finding}");
}

#[test]
fn the_other_crd_rules_fire() {
    let cases = [
        ("crd-dropped-from-templates", "--with helm3", "crd-deleted", "error destroys"),
        ("version-no-longer-served", "--state given.yaml", "version-unserved", "warning breaks"),
        ("version-field-missing-in-storage", "--state given.yaml", "pruned-field", "error diverges"),
        ("resource-nulls", "--state given.yaml --with helm3", "null-differs", "note diverges"),
    ];
    for (case, flags, rule, expected) in cases {
        assert_eq!(grade(&plan(case, &format!("{flags} -o json")).finding(rule)), expected, "{case}");
    }
}

#[test]
fn a_rule_that_cannot_be_evaluated_neither_passes_nor_refuses() {
    let case = "crd/resource-set-reordered";
    let given = case_file(&format!("{case}/given.yaml")).replace("self == oldSelf", "size(self + oldSelf) == 9");
    let ran = Folder::case(case).with("given.yaml", given).plan("--state given.yaml -o json");
    assert_eq!((ran.code, grade(&ran.finding("not-checked"))), (0, "note unknown".into()));
}
