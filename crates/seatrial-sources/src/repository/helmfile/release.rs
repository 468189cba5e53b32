//! The releases of one environment, each with its chart and its values.

use std::sync::Arc;

use seatrial_model::apply::{Applier, Manifest, Settings};
use seatrial_model::{ObjectId, Path, UNKNOWN_VALUE, Value, object};
use seatrial_plan::deployed::merge;

use super::copy::{Copy, State};
use crate::repository::downloads::RemoteChart;
use crate::repository::fault::Fault;
use crate::repository::overlay::{self, Job};
use crate::repository::package::{ChartUse, LocalChart, Package};
use crate::repository::patterns;
use crate::repository::tree::{self, Blob, Tree};
use crate::repository::workshop::Workshop;

pub struct Release {
    /// Its entry, with the defaults filled in.
    pub spec: Value,
    /// What findings point at. It is no object.
    pub controller: Manifest,
    pub content: Result<Content, Fault>,
    pub reads: Vec<Arc<Blob>>,
    /// Its fields that bear on what it deploys, and are not followed.
    pub unfollowed: Vec<&'static str>,
}

pub enum Content {
    Chart(Box<ChartUse>),
    /// A kustomization or a folder of manifests, which helmfile makes a chart of.
    Built(Box<Job>),
}

/// The fields of `helmDefaults` that a release goes by.
const DEFAULTS: [&str; 7] =
    ["kubeContext", "createNamespace", "force", "takeOwnership", "skipSchemaValidation", "postRenderer", "plainHttp"];

impl Release {
    /// Its context, its namespace and its name.
    pub fn target(&self) -> [&str; 3] {
        ["kubeContext", "namespace", "name"].map(|field| self.spec[field].text())
    }

    pub fn is_installed(&self) -> bool {
        self.spec["installed"] != false.into()
    }

    /// Stands for all that it deploys.
    pub fn key(&self) -> String {
        let own = match &self.content {
            Ok(Content::Chart(chart)) => chart.digest(),
            Ok(Content::Built(job)) => job.digest(),
            Err(fault) => format!("{} {}", fault.reason(), self.spec["chart"]),
        };
        let reads = String::from_iter(self.reads.iter().map(|blob| blob.digest()));
        let unfollowed = Value::from_iter(self.unfollowed.iter().map(|field| self.spec[*field].clone()));
        format!(
            "{own} {reads} {unfollowed} {} {}",
            self.spec["version"],
            self.content.as_ref().err().map_or(&Value::Null, |_| &self.spec["values"])
        )
    }

    pub fn settings(&self, applier: Applier) -> Settings {
        let (mut settings, [_, namespace, name]) = (Settings::new(applier), self.target());
        (settings.namespace, settings.release) = (namespace.into(), name.into());
        settings.creates_namespace = self.spec["createNamespace"] != false.into();
        settings.add_helm_flags(self.spec["takeOwnership"].is_true(), self.spec["force"].is_true());
        settings.take_as_built();
        settings
    }
}

/// The releases that helmfile would sync or uninstall, each after those that it needs.
pub fn all(workshop: &Workshop, copy: &Copy, root: &str, environment: &str) -> Result<Vec<Release>, Fault> {
    let (states, mut releases) = (copy.states(root, environment)?, Vec::new());
    let tree = copy.files_now();
    for state in &states {
        let reading = Reading { workshop, copy, tree: &tree, state, environment };
        let is_on = |it: &&Value| {
            it["condition"].is_zero() || state.spec["renderedvalues"].at(it["condition"].text()).is_true()
        };
        let specs =
            Vec::from_iter(state.spec["releases"].items().iter().filter(is_on).map(|it| reading.with_defaults(it)));
        check_needs(state, &specs)?;
        let templated = reading.templated(&specs);
        releases.extend(in_order(
            specs.into_iter().zip(templated).map(|(spec, values)| reading.release(spec, values)).collect(),
        ));
    }
    Ok(releases)
}

/// helmfile stops at a release that needs one which its file does not have.
fn check_needs(state: &State, specs: &[Value]) -> Result<(), Fault> {
    let is_there =
        |need: &&Value| state.spec["releases"].items().iter().any(|it| it["name"].text() == tree::split(need.text()).1);
    let missing = specs
        .iter()
        .find_map(|it| Some((it["name"].text(), it["needs"].items().iter().find(|need| !is_there(need))?.text())));
    missing.map_or(Ok(()), |(name, need)| {
        Err(Fault::broken(format!("The release {name} needs {need}, which {} does not have", state.path), None))
    })
}

fn in_order(mut waiting: Vec<Release>) -> Vec<Release> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_due = |it: &Release| {
            !it.spec["needs"]
                .items()
                .iter()
                .any(|need| waiting.iter().any(|other| tree::split(need.text()).1 == other.target()[2]))
        };
        let next = waiting.iter().position(is_due).unwrap_or(0);
        ordered.push(waiting.remove(next));
    }
    ordered
}

struct Reading<'a> {
    workshop: &'a Workshop,
    copy: &'a Copy,
    tree: &'a Tree,
    state: &'a State,
    environment: &'a str,
}

fn is_template(path: &str) -> bool {
    path.ends_with(".gotmpl")
}

impl Reading<'_> {
    fn with_defaults(&self, release: &Value) -> Value {
        let (mut spec, state) = (release.clone(), &self.state.spec);
        spec.set_default("kubeContext", state["environments"][self.environment]["kubeContext"].clone());
        for field in DEFAULTS.into_iter().filter(|it| release[*it].is_null() && !state["helmDefaults"][*it].is_null()) {
            spec.set_default(field, state["helmDefaults"][field].clone());
        }
        let arguments = ["args", "syncArgs"].into_iter().flat_map(|field| state["helmDefaults"][field].items());
        let arguments = Vec::from_iter(arguments.cloned());
        let changes_values = |it: &Value| {
            ["--set", "--values", "-f", "--post-renderer"].iter().any(|flag| {
                it.text().split([' ', '=']).any(|word| word == *flag || flag.len() > 2 && word.starts_with(flag))
            })
        };
        if arguments.iter().any(changes_values) {
            spec.set("args", arguments);
        }
        spec.set_default("missingFileHandler", state["missingFileHandler"].clone());
        spec.set(
            "namespace",
            [&state["namespace"], &release["namespace"]]
                .into_iter()
                .find(|it| !it.is_zero())
                .map_or("default", Value::text),
        );
        spec
    }

    /// The files that an entry names.
    fn files(&self, release: &Value, entry: &Value) -> Vec<(&String, &Arc<Blob>)> {
        let written = format!("{}{}", release["valuesPathPrefix"].text(), entry.text());
        let Some(path) = tree::follow(tree::split(&self.state.path).0, &written).filter(|_| entry.as_str().is_some())
        else {
            return Vec::new();
        };
        match patterns::glob(&path).filter(|_| path.contains('*')).map(|it| it.compile_matcher()) {
            Some(pattern) => self.tree.files.iter().filter(|(own, _)| pattern.is_match(own)).collect(),
            None => self.tree.files.get_key_value(&path).into_iter().collect(),
        }
    }

    /// What each release's templates give. One run serves all, unless one of them fails.
    fn templated(&self, specs: &[Value]) -> Vec<Result<Vec<Value>, Fault>> {
        let up = "../".repeat(self.state.path.matches('/').count());
        let bare = |spec: &Value| {
            let files = spec["values"]
                .items()
                .iter()
                .flat_map(|entry| self.files(spec, entry))
                .filter(|(path, _)| is_template(path));
            let own = ["name", "namespace", "chart", "version", "labels", "kubeContext"]
                .into_iter()
                .filter(|it| !spec[*it].is_zero());
            let mut bare: Value = own.map(|field| (field, spec[field].clone())).collect();
            bare.set("values", Value::from_iter(files.map(|(path, _)| Value::from(format!("{up}{path}")))));
            bare
        };
        let all = Vec::from_iter(specs.iter().map(bare));
        let run = |some: &[Value]| match some.iter().all(|it| it["values"].is_zero()) {
            true => Ok(vec![Vec::new(); some.len()]),
            false => self.copy.values(self.state, self.environment, some),
        };
        match run(&all) {
            Ok(values) => values.into_iter().map(Ok).collect(),
            Err(_) => crate::program::each(&all, |one| run(std::slice::from_ref(one)).map(|values| values.concat())),
        }
    }

    fn release(&self, spec: Value, templated: Result<Vec<Value>, Fault>) -> Release {
        let file = self.tree.files.get(&self.state.path).cloned().unwrap_or_default();
        let is_its = |line: &str| {
            line.trim_start_matches([' ', '-'])
                .strip_prefix("name:")
                .is_some_and(|it| it.trim().trim_matches(['"', '\'']) == spec["name"].text())
        };
        let text = file.source().text;
        let skipped = text.lines().position(|line| line.starts_with("releases:")).unwrap_or(0);
        let line = text.lines().enumerate().skip(skipped).find(|(_, line)| is_its(line)).map_or(skipped, |(at, _)| at);
        let object = object! {"kind": "Release", "metadata": object! {"name": spec["name"].clone(), "namespace": spec["namespace"].clone()}};
        let (controller, mut reads) =
            (self.workshop.made_at(object, &self.workshop.place(&file.line(line + 1))), Vec::new());
        let prepares = spec["hooks"].items().iter().any(|it| it["events"].items().contains(&"presync".into()))
            && text.contains("prepare")
            && !self.copy.is_trusted;
        let content =
            templated.and_then(|values| self.content(&spec, values, &mut reads)).map_err(|fault| match fault {
                Fault::Broken { error, .. } if prepares => {
                    Fault::Unknown(format!("{error}. Its hooks may see to that, and run only with --trust-helmfile."))
                }
                other => other,
            });
        // One that fails has stopped short of some, and an edit of those still concerns it.
        let entries = ["values", "secrets"].iter().flat_map(|it| spec[*it].items()).filter(|_| content.is_err());
        reads.extend(entries.flat_map(|entry| self.files(&spec, entry)).map(|(_, file)| file.clone()));
        let mut unfollowed = Vec::from_iter(
            ["transformers", "dependencies", "postRenderer", "forceNamespace", "args"]
                .into_iter()
                .filter(|it| !spec[*it].is_zero()),
        );
        unfollowed.extend((matches!(content, Ok(Content::Built(_))) && !spec["values"].is_zero()).then_some("values"));
        Release { spec, controller, content, reads, unfollowed }
    }

    fn content(&self, spec: &Value, templated: Vec<Value>, reads: &mut Vec<Arc<Blob>>) -> Result<Content, Fault> {
        let written = spec["chart"].text();
        let folder = tree::follow(tree::split(&self.state.path).0, written)
            .filter(|it| self.tree.has_folder(it) && !written.is_empty());
        let package = match folder {
            Some(folder) if self.tree.files.contains_key(&tree::join(&folder, "Chart.yaml")) => {
                Package::Local(LocalChart::at(self.tree, &folder, reads)?)
            }
            Some(folder) => return self.built(spec, &folder, reads),
            None => self.remote(spec)?,
        };
        let (mut chart, mut templated) = (ChartUse::of(package), templated.into_iter());
        for entry in spec["values"].items() {
            merge(&mut chart.values, entry);
            for (path, file) in self.required(spec, entry, &mut chart)? {
                reads.push(file.clone());
                if is_template(path) {
                    merge(&mut chart.values, &templated.next().unwrap_or_default())
                } else {
                    chart.add_values(file)?
                }
            }
        }
        for entry in spec["secrets"].items() {
            let files = self.files(spec, entry);
            chart.lacks.extend(files.is_empty().then(|| ObjectId::new("", "file", "", entry.text())));
            for (path, file) in files {
                let mut sealed = file.value();
                sealed.remove("sops");
                merge(&mut chart.values, &as_unknown(&sealed, "secret"));
                chart.hidden.insert(path.clone(), file.digest().into());
                reads.push(file.clone());
            }
        }
        for (field, flag) in [("set", "--set"), ("setString", "--set-string")] {
            for entry in spec[field].items() {
                let escaped = |it: &Value| it.text().replace(',', "\\,").replace('{', "\\{").replace('}', "\\}");
                let name = entry["name"].text();
                match self.required(spec, &entry["file"], &mut chart)?.first() {
                    Some((_, file)) => Path::of(name).put(&mut chart.values, file.source().text.into()),
                    None if entry.has("values") => chart.sets.push((
                        flag,
                        format!("{name}={{{}}}", Vec::from_iter(entry["values"].items().iter().map(escaped)).join(",")),
                    )),
                    None => {
                        chart.sets.extend(entry.get("value").map(|value| (flag, format!("{name}={}", escaped(value)))))
                    }
                }
            }
        }
        chart.flags.extend(spec["skipSchemaValidation"].is_true().then_some("--skip-schema-validation"));
        let patches = self.patches(spec, reads)?;
        if !patches.is_empty() {
            chart.afterwards = object! {"postRenderers": vec![object! {"kustomize": object! {"patches": patches}}]};
        }
        Ok(Content::Chart(chart.into()))
    }

    /// The files of an entry, which must have one unless the release lets that pass.
    fn required(&self, spec: &Value, entry: &Value, chart: &mut ChartUse) -> Result<Vec<(&String, &Arc<Blob>)>, Fault> {
        let (files, written) = (self.files(spec, entry), entry.text());
        let is_outside = written.contains("://")
            || written.contains(UNKNOWN_VALUE)
            || tree::follow(tree::split(&self.state.path).0, written).is_none();
        if is_outside {
            chart.lacks.push(ObjectId::new("", "file", "", &crate::logins::without_credentials(written)));
        } else if files.is_empty() && !written.is_empty() && matches!(spec["missingFileHandler"].text(), "" | "Error") {
            return Err(Fault::broken(format!("Its values file {written} is not in the repository"), None));
        }
        Ok(files)
    }

    fn patches(&self, spec: &Value, reads: &mut Vec<Arc<Blob>>) -> Result<Vec<Value>, Fault> {
        let mut patches = Vec::new();
        for entry in spec["strategicMergePatches"].items().iter().chain(spec["jsonPatches"].items()) {
            let files = self.files(spec, entry);
            if entry.as_str().is_some_and(|path| is_template(path) || files.is_empty()) {
                return Err(Fault::Unknown(format!(
                    "Its patch {} is a template, or is not in the repository.",
                    entry.text()
                )));
            }
            reads.extend(files.iter().map(|(_, file)| (*file).clone()));
            let written = files.iter().flat_map(|(_, file)| file.documents().unwrap_or_default()).map(|(_, it)| it);
            patches.extend(written.chain(entry.as_map().map(|_| entry)).map(|patch| match patch.get("target") {
                Some(target) => object! {"target": target.clone(), "patch": patch["patch"].as_str().map_or_else(|| patch["patch"].to_json(), String::from)},
                None => object! {"patch": patch.to_json()},
            }));
        }
        Ok(patches)
    }

    fn remote(&self, spec: &Value) -> Result<Package, Fault> {
        let written = spec["chart"].text();
        let (prefix, name) = written.split_once('/').unwrap_or_default();
        let repository = self.state.spec["repositories"].items().iter().find(|it| it["name"].text() == prefix);
        let address = match repository {
            _ if written.starts_with("oci://") => written.into(),
            Some(it) if it["oci"].is_true() => {
                format!("oci://{}/{name}", it["url"].text().trim_start_matches("oci://"))
            }
            Some(it) => format!("{}/{name}", it["url"].text().trim_end_matches('/')),
            None if written.starts_with("./")
                || written.starts_with("../")
                    && tree::follow(tree::split(&self.state.path).0, written).is_some()
                    && !written.ends_with(".tgz") =>
            {
                return Err(Fault::broken(format!("Its chart {written} is not in the repository"), None));
            }
            None => {
                return Err(Fault::Unknown(format!(
                    "Its chart {} is in no repository that the helmfile lists.",
                    crate::logins::without_credentials(written)
                )));
            }
        };
        Ok(Package::Remote(RemoteChart {
            is_plain_http: spec["plainHttp"].is_true(),
            ..RemoteChart::at(&address, "", &spec["version"])
        }))
    }

    fn built(&self, spec: &Value, folder: &str, reads: &mut Vec<Arc<Blob>>) -> Result<Content, Fault> {
        if self.tree.below(folder).any(|(path, _)| is_template(path)) {
            reads.extend(self.tree.below(folder).map(|(_, blob)| blob.clone()));
            return Err(Fault::Unknown(format!("Its manifests in {folder} are templates, which are not run.")));
        }
        let listed = || object! {"resources": Value::from_iter(self.tree.below(folder).filter(|(path, _)| tree::is_yaml(path)).map(|(path, _)| Value::from(path)))};
        let mut top = overlay::kustomization_in(self.tree, folder).map_or_else(listed, |(_, file)| file.value());
        top.set("patches", [top["patches"].items(), &self.patches(spec, reads)?].concat());
        let job = Job::of(self.tree, folder, top);
        reads.extend_from_slice(&job.reads);
        Ok(Content::Built(job.into()))
    }
}

/// Each encrypted leaf as a value that is not known.
fn as_unknown(sealed: &Value, key: &str) -> Value {
    match sealed {
        Value::Map(_) => sealed.entries().map(|(key, it)| (&**key, as_unknown(it, key))).collect(),
        Value::List(_) => sealed.items().iter().map(|it| as_unknown(it, key)).collect(),
        _ if sealed.text().ends_with("type:bool]") => Value::Null,
        _ if sealed.text().starts_with("ENC[") => format!("{UNKNOWN_VALUE}{key}}}").into(),
        other => other.clone(),
    }
}
