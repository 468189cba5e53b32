//! What Helm's record of a release means for the next upgrade, and for a rollback.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::site::SANDBOX;
use crate::charts::{beside, helm};
use crate::support::{Folder, Ran, config_map};

/// A folder of charts, with a namespace for the release `app`.
pub struct Dock<'a> {
    pub folder: &'a Folder,
    pub major: &'static str,
    pub namespace: String,
}

impl<'a> Dock<'a> {
    pub fn new(folder: &'a Folder, major: &'static str) -> Dock<'a> {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Dock { folder, major, namespace: format!("dock{}", NEXT.fetch_add(1, Ordering::Relaxed)) }
    }

    pub fn helm(&self, arguments: &str) -> Ran {
        self.folder.helm(self.major, &format!("{arguments} --namespace {}", self.namespace), SANDBOX.kubeconfig())
    }

    #[track_caller]
    pub fn upgrade(&self, arguments: &str) {
        let ran = self.helm(&format!("upgrade --install app {arguments} --create-namespace"));
        assert_eq!(ran.code, 0, "{}", ran.err);
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let mut command = self.folder.command(&format!("{arguments} --namespace {}", self.namespace));
        command.env("KUBECONFIG", SANDBOX.kubeconfig()).env("SEATRIAL_STATE_DIR", self.folder.path().join("state"));
        Ran::of(beside(&mut command, &helm(self.major), self.folder), "")
    }

    pub fn plan(&self, flags: &str) -> Ran {
        self.run(&format!("plan --release app -o json {flags}"))
    }
}

fn settings(data: &str) -> Folder {
    Folder::new().chart("app", &config_map("settings", data))
}

#[test]
fn one_set_that_discards_the_other_values_is_a_warning() {
    let folder = settings("a: '{{ .Values.a }}'\nb: '{{ .Values.b }}'");
    let dock = Dock::new(&folder, "3");
    dock.upgrade("app --set a=1,b=2");
    let finding = dock.plan("--to app --set a=3").finding("values-discarded");
    assert!(
        finding["message"].text().contains("values b.") && finding["fix"].text().contains("--reset-then-reuse-values"),
        "{finding}"
    );
    assert_eq!(dock.plan("--to app --set a=3 --reset-then-reuse-values").rules(), [""; 0]);
}

#[test]
fn a_release_in_another_namespace_is_named() {
    let folder = settings("a: b");
    let (home, other) = (Dock::new(&folder, "4"), Dock::new(&folder, "4"));
    assert_eq!(home.helm("install lone app --create-namespace").code, 0);
    let finding = other.run("plan --release lone --to app --create-namespace -o json").finding("release-elsewhere");
    assert!(finding["fix"].text().contains(&format!("--namespace {}", home.namespace)), "{finding}");
    assert_eq!(home.run("plan --release lone --to app -o json").rules(), [""; 0]);
}

#[test]
fn the_chart_in_the_record_shows_which_values_were_read() {
    let folder =
        settings("a: '{{ .Values.host }}'").chart("next", &config_map("settings", "a: '{{ .Values.hostname }}'"));
    let dock = Dock::new(&folder, "3");
    dock.upgrade("app --set host=shop.example.com");
    assert_eq!(dock.plan("--to next").finding("value-ignored")["path"].text(), "host");
}

#[test]
fn helm_4_takes_each_flag_only_with_its_way_of_applying() {
    let folder = settings("a: '{{ .Values.a }}'");
    for first in ["--server-side=true", "--server-side=false"] {
        let dock = Dock::new(&folder, "4");
        dock.upgrade(&format!("app {first}"));
        for flags in [
            "--force-replace",
            "--force-conflicts",
            "--force-replace --server-side=false",
            "--force-conflicts --server-side=true",
        ] {
            let is_foreseen = dock.plan(&format!("--to app {flags}")).rules().contains(&"flags-refused".into());
            let ran = dock.helm(&format!("upgrade app app {flags}"));
            assert_eq!(is_foreseen, ran.code != 0, "{first}, then {flags}: {}", ran.err);
        }
    }
}

#[test]
fn a_rollback_is_refused_where_helm_refuses_it() {
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], \
                 resources: {requests: {storage: {{ .Values.size }} } } } }";
    let kept =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}";
    let folder = Folder::new().chart("app", &format!("{claim}\n---\n{{{{ if .Values.kept }}}}{kept}{{{{ end }}}}"));
    for (major, first, second) in
        [("3", "size=1Gi", "size=2Gi"), ("3", "size=1Gi,kept=1", "size=1Gi"), ("4", "size=1Gi,kept=1", "size=1Gi")]
    {
        let dock = Dock::new(&folder, major);
        dock.upgrade(&format!("app --set {first} --wait"));
        let is_one_way = dock.plan(&format!("--to app --set {second}")).rules().contains(&"one-way-door".into());
        assert_eq!(is_one_way, second == "size=2Gi");
        dock.upgrade(&format!("app --set {second}"));
        let (plan, ran) = (dock.plan("--rollback"), dock.helm("rollback app"));
        assert_eq!(plan.code, ran.code, "Helm {major}, {first}: {}{}", plan.out, ran.err);
        assert!(dock.plan("--rollback 9").err.contains("no revision 9, only 1, 2"));
    }
}

#[test]
fn a_replacement_warns_of_the_way_back_for_which_no_route_is_offered() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: '{{ .Values.ip }}', ports: [{port: 80}]}}";
    let folder = Folder::new().chart("app", service);
    let dock = Dock::new(&folder, "4");
    dock.upgrade("app --set ip=None");
    let fix = |flags: &str| dock.plan(flags).finding("immutable-field")["fix"].text().to_owned();
    assert!(fix("--to app --set ip=127.96.0.251").contains("rollback may then be refused too"));
    assert_eq!(dock.run("apply --yes --no-wait --release app --to app --set ip=127.96.0.251").code, 0);
    assert!(!fix("--rollback").contains("seatrial apply"));
    assert_eq!(dock.helm("rollback app").code, 1);
}

#[test]
fn a_chart_that_refuses_the_values_is_not_applied() {
    let folder = settings("a: b").chart("next", "{{ fail \"a has moved\" }}");
    let dock = Dock::new(&folder, "4");
    dock.upgrade("app");
    let ran = dock.run("apply --yes --release app --to next");
    assert!(
        ran.code == 1 && ran.out.contains("a has moved") && ran.err.contains("Nothing was changed"),
        "{}{}",
        ran.out,
        ran.err
    );
}

#[test]
fn a_record_is_too_large_where_the_server_says_so() {
    let mut random = fastrand::Rng::with_seed(1);
    for (size, fits) in [(700_000, true), (1_100_000, false)] {
        let noise = String::from_iter((0..size).map(|_| random.alphanumeric()));
        let folder = settings("a: b")
            .with("app/notes.txt", &noise)
            .with("app/left-out.txt", noise.to_lowercase())
            .with("app/.helmignore", "left-out.txt");
        let dock = Dock::new(&folder, "3");
        let is_foreseen = dock.plan("--to app --create-namespace").rules().contains(&"record-too-large".into());
        assert_eq!((is_foreseen, dock.helm("install app app --create-namespace").code == 0), (!fits, fits));
    }
}

#[test]
fn the_plugin_takes_the_flags_of_helm_diff_or_names_them() {
    let folder = settings("a: '{{ .Values.a }}'");
    let dock = Dock::new(&folder, "3");
    dock.upgrade("app --set a=one");
    let run = |flags: &str| dock.run(&format!("helm upgrade app app {flags}"));
    assert_eq!(
        ["--set a=one", "--set a=two", "--nonsense"].map(|it| run(&format!("--detailed-exitcode {it}")).code),
        [0, 2, 1]
    );
    let ran = run("--set a=two --atomic --history-max 5 -C 3 --three-way-merge --suppress ConfigMap");
    assert_eq!((ran.code, ran.err.trim()), (0, "Without effect on the plan: --atomic, --history-max, --context."));
    assert!(ran.out.contains("1 to update") && !ran.out.contains("two"), "{}", ran.out);
    assert!(run("--suppress-output-line-regex a").err.contains("--suppress-output-line-regex"));
    dock.upgrade("app --set a=two");
    assert!(dock.run("helm rollback app 1").out.contains(r#""two" → "one""#));
}
