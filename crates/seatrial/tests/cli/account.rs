//! Each file that an update changes is planned, or is named as not planned.

use crate::charts::{beside, kubectl, object};
use crate::checkout::{ADDRESS, claim};
use crate::support::{Folder, Ran, config_map};

impl Folder {
    fn link(self, name: &str, target: impl AsRef<std::path::Path>) -> Folder {
        let _ = std::fs::remove_file(self.path().join(name));
        std::os::unix::fs::symlink(target, self.path().join(name)).unwrap();
        self
    }

    /// Commits to `main`, and goes on in another branch.
    fn branch(self) -> Folder {
        let folder = self.commit();
        folder.git("checkout -b update");
        folder
    }
}

fn plan(folder: &Folder, flags: &str) -> Ran {
    Ran::of(beside(&mut folder.command(&format!("plan --base main -o json {flags}")), &kubectl(), folder), "")
}

fn action(ran: &Ran, name: &str) -> String {
    object(ran, name)["action"].text().into()
}

fn said(ran: &Ran, rule: &str) -> String {
    ran.finding(rule)["message"].text().into()
}

#[test]
fn a_nested_kustomization_is_built_unless_either_side_includes_it() {
    let labeller = "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: l}, labels: {a: b}}";
    let folder = Folder::new()
        .with("apps/shop/kustomization.yaml", "resources: [a.yaml, cart]\ntransformers: [labels]")
        .with("apps/shop/a.yaml", config_map("a", "k: v"))
        .with("apps/shop/labels/kustomization.yaml", "resources: [l.yaml]")
        .with("apps/shop/labels/l.yaml", labeller);
    let folder = ["cart", "orders/app"].iter().fold(folder, |folder, inner| {
        let folder = folder.with(&format!("apps/shop/{inner}/kustomization.yaml"), "resources: [claim.yaml]");
        folder.with(&format!("apps/shop/{inner}/claim.yaml"), claim(&inner[..4]))
    });
    let folder = folder.branch().with("apps/shop/orders/app/claim.yaml", claim("orde").replace("Once", "Many"));
    let ran = plan(&folder, "--to apps");
    assert_eq!((ran.rules(), ran.json()["objects"].items().len()), (vec!["immutable-field".into()], 3));
    assert!(said(&plan(&folder, "--to apps/shop"), "input-skipped").contains("apps/shop/orders/app/claim.yaml"));
    let folder = folder.with("apps/shop/kustomization.yaml", "resources: [a.yaml]\ntransformers: [labels]");
    assert_eq!(action(&plan(&folder, "--to apps"), "cart"), "leave");
}

#[test]
fn a_changed_file_that_nothing_is_made_from_is_named() {
    let generated = "resources: [a.yaml]\nconfigMapGenerator: [{name: g, files: [k=settings.json]}]";
    let folder = Folder::new()
        .with("apps/shop/kustomization.yaml", generated)
        .with("apps/shop/a.yaml", config_map("a", "k: v"))
        .with("apps/shop/settings.json", "{}")
        .with("apps/shop/idle.yaml", claim("idle"))
        .with("apps/shop/gone.yaml", claim("gone"))
        .chart("apps/chart", &claim("data"))
        .branch();
    folder.git("rm apps/shop/gone.yaml");
    let folder = folder
        .with("apps/shop/settings.json", "[]")
        .with("apps/README.md", claim("example"))
        .with("apps/shop/unlisted.yaml", claim("unlisted"))
        .with("apps/claim.txt", claim("misnamed"))
        .with("apps/all.jsonnet", "{}")
        .chart("apps/chart", &claim("other"));
    let expected = "They are apps/all.jsonnet, apps/chart/templates/all.yaml, apps/claim.txt, apps/shop/unlisted.yaml, \
                    main:apps/shop/gone.yaml.";
    let findings = plan(&folder, "--to apps").json()["findings"].to_json();
    assert!(findings.contains(expected), "{findings}");
}

#[test]
fn a_changed_manifest_that_no_listed_release_reaches_is_named() {
    let folder = Folder::new()
        .with(
            "seatrial.toml",
            "version = 1\nrelease = [{name = 'a', source = 'prod'}, {name = 'c', source = 'prod/extra'}]",
        )
        .with("prod/extra/c.yaml", config_map("c", "k: v"))
        .with("prod/kustomization.yaml", "resources: [../base]")
        .with("base/kustomization.yaml", "resources: [a.yaml]")
        .with("base/a.yaml", config_map("a", "k: v"))
        .with("other/idle.yaml", claim("idle"))
        .branch();
    folder.git("mv base/a.yaml base/b.yaml");
    let folder = folder
        .with("base/kustomization.yaml", "resources: [b.yaml]")
        .with("other/idle.yaml", claim("idle"))
        .with("other/new.yaml", claim("new"))
        .with("ci.yml", "on: push");
    let folder = folder.with("prod/extra/c.yaml", config_map("c", "k: w"));
    assert!(said(&plan(&folder, ""), "input-skipped").starts_with("the changes to other/new.yaml are not planned"));
}

#[test]
fn a_file_that_git_ignores_counts_as_absent_unless_it_is_named() {
    let folder = Folder::new().with("d/a.yaml", config_map("a", "k: v")).with("d/p.yaml", claim("data"));
    let folder = folder.with("only/p.yaml", claim("data")).with("out/q.yaml", claim("data"));
    let folder = folder.with("moved/a.yaml", config_map("a", "k: v")).with("moved/q.yaml", claim("data")).branch();
    folder.git("rm --cached d/p.yaml only/p.yaml out/q.yaml");
    folder.git("rm moved/q.yaml");
    let folder = folder.with(".gitignore", "p.yaml\nout/").with("moved/p.yaml", claim("data")).commit();
    let rules = |flags: &str| plan(&folder, &format!("--prune {flags}")).rules();
    assert_eq!([rules("--to d"), rules("--to only")], [["data-deleted"]; 2]);
    assert_eq!(rules("--to moved"), ["data-deleted", "input-skipped"]);
    assert_eq!(rules("--to moved/a.yaml --to moved/p.yaml --from moved"), [""; 0]);
    assert!(said(&plan(&folder, "--to out --prune"), "not-checked").contains("takes out out of git"));
}

#[test]
fn a_changed_values_file_that_no_chart_is_given_is_named() {
    let files = ["app/values-prod.yaml", "app/dev.yaml", "app/ci/a-values.yaml", "values/prod.yaml", ".tool/a.yaml"];
    let write = |folder, text| files.iter().fold(folder, |folder: Folder, name| folder.with(name, text));
    let config = "version = 1\nrelease = [{name = 'a', source = 'app', values = ['app/dev.yaml']}]";
    let folder = Folder::new().chart("app", &config_map("a", "k: {{ .Values.k }}")).with("app/values.yaml", "k: a");
    let folder = write(write(folder.with("seatrial.toml", config), "k: a").branch(), "k: b").with("lint.yaml", "a: b");
    let findings = folder.with_helm("3", "plan --base main -o json").json()["findings"].clone();
    let mut named =
        Vec::from_iter(findings.items().iter().filter_map(|it| it["message"].text().split_once(" are not")));
    named.sort();
    let named = Vec::from_iter(named.into_iter().map(|it| it.0));
    assert_eq!(named, ["the changes to app/values-prod.yaml", "the changes to values/prod.yaml"]);
}

#[test]
fn a_change_behind_a_link_that_is_a_plain_file_is_named() {
    let folder = Folder::new().with("d/a.yaml", config_map("a", "k: v")).with("o/p.yaml", claim("data"));
    let folder = folder.link("d/o", "../o").branch();
    folder.git("config core.symlinks false");
    std::fs::remove_file(folder.path().join("d/o")).unwrap();
    folder.git("checkout d/o");
    assert_eq!(plan(&folder, "--to d").rules(), [""; 0]);
    assert!(said(&plan(&folder.with("o/p.yaml", claim("other")), "--to d"), "input-skipped").contains("o/p.yaml"));
}

#[test]
fn a_link_is_followed_as_each_side_has_it() {
    let folder = Folder::new().with("one/all/data.yaml", claim("data")).with("two/all/a.yaml", config_map("a", "k: v"));
    let (one, two) = (folder.path().join("one"), folder.path().join("two"));
    let folder =
        folder.with("outer/b.yaml", config_map("b", "k: v")).link("current", "one").link("chain", "current/all");
    let folder = folder.link("absolute", &one).link("outer/inner", "../one").link("was-link", "one");
    let folder = folder.with("was-folder/data.yaml", claim("data")).branch();
    folder.git("rm -r was-link was-folder");
    let folder = folder.link("current", "two").link("absolute", two).link("outer/inner", "../two");
    let folder = folder.link("was-folder", "two").with("was-link/a.yaml", config_map("a", "k: v")).commit();
    for source in ["current", "current/all", "chain", "absolute", "outer", "was-link", "was-folder"] {
        assert_eq!(plan(&folder, &format!("--to {source} --prune")).rules(), ["data-deleted"], "{source}");
    }
}

#[test]
fn a_link_to_nothing_only_matters_under_a_manifests_name() {
    let folder =
        Folder::update("", "").with("new/a.yaml", claim("a")).link("new/notes", "moved").link("new/round", ".");
    let ran = folder.run("plan --from old.yaml --to new -o json");
    assert_eq!((ran.code, ran.json()["objects"].items().len()), (0, 1));
    assert!(folder.link("new/b.yaml", "moved").run("plan --from old.yaml --to new").err.contains("new/b.yaml"));
}

#[test]
fn files_outside_a_sparse_checkout_are_planned_as_git_has_them() {
    let folder = Folder::new()
        .with("deploy/web/a.yaml", config_map("a", "k: v"))
        .with("deploy/data/kept.yaml", claim("kept"))
        .with("deploy/data/edited.yaml", claim("edited"))
        .with("deploy/data/gone.yaml", claim("gone"))
        .with("base/kustomization.yaml", "resources: [../deploy/data/edited.yaml]")
        .branch();
    folder.git("rm deploy/data/gone.yaml");
    let folder = folder.with("deploy/data/edited.yaml", claim("edited").replace("Once", "Many")).commit();
    folder.git("sparse-checkout set --sparse-index deploy/web");
    let folder = folder.with("deploy/web/a.yaml", config_map("a", "k: w")).with("deploy/web/b.yaml", claim("b"));
    let ran = plan(&folder, "--to deploy");
    let actions = ["a", "b", "kept", "edited", "gone"].map(|name| action(&ran, name));
    assert_eq!(actions, ["update", "create", "unchanged", "reject", "leave"]);
    for flags in ["--to deploy/data", "--to base --kustomize-flag=--load-restrictor=LoadRestrictionsNone"] {
        assert_eq!(plan(&folder, flags).finding("immutable-field")["source"]["file"].text(), "deploy/data/edited.yaml");
    }
    assert!(!folder.path().join("deploy/data").exists());
}

/// On `main` the submodule `deploy/lib` has a claim, which its own next commit drops.
fn with_submodule() -> (Folder, Folder) {
    let lib = Folder::new().with("data.yaml", claim("data")).with("b.yaml", config_map("b", "k: v")).commit();
    lib.git("rm data.yaml");
    let (lib, top) = (lib.commit(), Folder::new().with("deploy/a.yaml", config_map("a", "k: v")).commit());
    top.git(&format!("-c protocol.file.allow=always submodule add {} deploy/lib", lib.path().display()));
    top.git("-C deploy/lib checkout HEAD~");
    (top.branch(), lib)
}

#[test]
fn a_submodule_that_moves_is_planned_or_named() {
    let (top, _lib) = with_submodule();
    top.git("-C deploy/lib checkout main");
    let top = top.commit();
    for source in ["deploy", "deploy/lib"] {
        assert_eq!(plan(&top, &format!("--to {source} --prune")).rules(), ["data-deleted"], "{source}");
    }
    top.git("-C deploy/lib checkout HEAD~");
    assert!(said(&plan(&top, "--to deploy"), "not-checked").contains("checked out at another commit"));
    top.git("submodule deinit --force deploy/lib");
    let ran = plan(&top, "--to deploy --prune");
    assert!(said(&ran, "not-checked").contains("The update changes it, and it is not checked out"));
    assert_eq!(ran.json()["objects"].items().len(), 1);
    assert!(plan(&top, "--to deploy/lib").err.contains("needs the submodule deploy/lib"));
}

#[test]
fn a_submodule_that_is_removed_is_planned_or_named() {
    let (top, _lib) = with_submodule();
    top.git("rm --cached deploy/lib");
    assert!(said(&plan(&top, "--to deploy"), "not-checked").contains("still in the work tree"));
    std::fs::remove_dir_all(top.path().join("deploy/lib")).unwrap();
    assert_eq!(plan(&top, "--to deploy --prune").rules(), ["data-deleted"]);
    std::fs::remove_dir_all(top.path().join(".git/modules")).unwrap();
    assert!(said(&plan(&top, "--to deploy"), "not-checked").contains("lacks its history"));
}

#[test]
fn a_plan_of_a_repository_names_a_link_a_patch_and_a_broken_manifest_that_no_release_reads() {
    let sync = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux-system, namespace: flux-system}, \
                spec: {path: deploy, sourceRef: {kind: GitRepository, name: flux-system}}}";
    let folder =
        Folder::new().with("deploy/flux-system/gotk-sync.yaml", sync).with("spare/b.yaml", claim("b")).branch();
    let patch = "- {op: add, path: /a, value: b}";
    let folder = folder.link("deploy/more", "../spare").with("other/patch.yaml", patch);
    let folder = folder.with("deploy/kustomization.yaml", "resources: [flux-system/gotk-sync.yaml]");
    let folder =
        folder.with("deploy/patch.yaml", patch).with("deploy/tab.yaml", "apiVersion: v1\nmetadata:\n\tname: a");
    let said = said(&plan(&folder, ""), "input-skipped");
    assert!(["deploy/more", "deploy/patch.yaml", "deploy/tab.yaml"].iter().all(|it| said.contains(it)), "{said}");
    assert!(!said.contains("other/"), "{said}");
}

#[test]
fn a_plan_of_a_repository_names_unread_values_and_manifests_of_any_name() {
    let app = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app, namespace: argocd}, spec: {project: default, \
               destination: {name: in-cluster, namespace: app}, sources: [{repoURL: 'URL', ref: own}, \
               {repoURL: 'https://charts.example.com', chart: app, targetRevision: 1.0.0, helm: {valueFiles: [$own/envs/values.yaml]}}]}}";
    let folder = Folder::new().with("app.yaml", app.replace("URL", ADDRESS)).with("envs/values.yaml", "a: 1").branch();
    folder.git(&format!("remote add origin {ADDRESS}"));
    let named = [
        ("envs/values.yml", "a: 2".into()),
        ("d/claim", claim("a")),
        ("d/claim.YAML", claim("a")),
        ("d/claim.yaml.j2", "{% if a %}\napiVersion: v1\n{% endif %}".into()),
        ("d/tab.yaml", "apiVersion: v1\nmetadata:\n\tname: a".into()),
    ];
    let others = [("envs/values.yaml", "a: 2".into()), ("d/claim.md", claim("a")), ("d/other.yaml", "a: 1".into())];
    let folder = named.iter().chain(&others).fold(folder, |folder, (name, text)| folder.with(name, text));
    let said = plan(&folder, "").finding("input-skipped").to_json();
    assert!(named.iter().all(|it| said.contains(it.0)) && !others.iter().any(|it| said.contains(it.0)), "{said}");
}

#[test]
fn a_plan_of_a_repository_names_a_changed_submodule_and_refuses_a_root_that_moves() {
    let (top, _lib) = with_submodule();
    top.git("-C deploy/lib checkout main");
    let top = top.with("deploy/kustomization.yaml", "resources: [a.yaml]").with("spare/b.yaml", claim("b"));
    let top = top.link("current", "spare").commit();
    assert!(said(&plan(&top, "--root deploy"), "not-checked").contains("the submodule deploy/lib is not planned"));
    top.git("branch --force main");
    let top = top.link("current", "deploy");
    assert!(plan(&top, "--root current").err.contains("led elsewhere at main"));
}
