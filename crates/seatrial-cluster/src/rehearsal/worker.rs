//! The inside of a worker: takes a job's steps in a sandbox, and watches after each.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use seatrial_model::observed::{End, Run, Stage};
use seatrial_model::{ObjectId, Value};

use super::audit::{AuditLog, Event};
use super::operator::{self, Operator};
use super::tracker::Tracker;
use super::{Change, Job, Message, Order, Step, applier, nudges, objects, settle};
use crate::client::{Client, DeleteOptions, Resource, Target};
use crate::sandbox::{Options, Sandbox};

const TICK: Duration = Duration::from_millis(100);
/// Nudges wait for a lull, so that they do not cut short what the operator does first.
const LULL: Duration = Duration::from_millis(700);
/// A busy machine slows the operator as it slows a snapshot, so the quiet must last this many snapshots longer.
const SLOWNESS: u32 = 5;
/// Kinds that controllers make for an operator, or that it may only read.
const ALWAYS_LISTED: &[(&str, &[&str])] = &[
    ("v1", &["ConfigMap", "PersistentVolumeClaim", "Pod", "Secret", "Service"]),
    ("apps/v1", &["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"]),
];

/// Does the job that standard input holds, answers on standard output, and then keeps the sandbox up until killed.
pub fn serve() -> Result<()> {
    let order: Order =
        serde_json::from_reader(std::io::stdin().lock()).context("this command is for seatrial's own use")?;
    let outcome = Rehearsal::start(&order).and_then(|mut rehearsal| Ok((rehearsal.run()?, rehearsal)));
    match outcome {
        Ok((run, mut rehearsal)) => {
            if !order.isolation.has_own_network() {
                // The next sandbox's operator needs its ports.
                rehearsal.operator = None;
            }
            send(&Message::Done { run, kubeconfig: rehearsal.sandbox.kubeconfig().to_owned() })?;
            loop {
                std::thread::park();
            }
        }
        Err(error) => send(&Message::Failed(format!("{error:#}"))),
    }
}

fn send(message: &Message) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(message)?)?)
}

struct Rehearsal<'a> {
    job: &'a Job,
    operator: Option<Operator>,
    sandbox: Sandbox,
    has_account: bool,
    audit: AuditLog,
    tracker: Tracker,
    deadline: Option<Instant>,
    /// By `apiVersion` and `kind`, what a snapshot lists.
    kinds: BTreeSet<(String, String)>,
    /// Kinds by `apiVersion` and plural.
    kind_names: HashMap<(String, String), String>,
    leases: HashSet<Target>,
    secrets: BTreeSet<String>,
}

impl<'a> Rehearsal<'a> {
    fn start(Order { job, isolation, hidden }: &'a Order) -> Result<Self> {
        let deadline = Instant::now().checked_add(job.time_limit);
        send(&Message::Progress("starting a sandbox".into()))?;
        let account = isolation.furnish(hidden)?;
        let sandbox =
            Sandbox::start(&Options { version: job.kube_version.clone(), audit: true, ..Options::default() })?;
        if let Some(folder) = account {
            operator::write_account(folder, &sandbox, &job.namespace)?;
        }
        // A temporary folder's path can be too long for a socket's. Only `--keep` needs this one, and it says so.
        #[cfg(unix)]
        super::bridge::listen(&std::env::temp_dir(), sandbox.port()).unwrap_or_default();

        let always = ALWAYS_LISTED.iter().flat_map(|(version, kinds)| kinds.iter().map(move |kind| (*version, *kind)));
        let is_custom = |object: &&Value| ObjectId::of(object).is_custom();
        let given = job.given().filter(is_custom).map(|it| (it["apiVersion"].text(), it["kind"].text()));
        let subjects = job.given().filter(|object| {
            ObjectId::of(object).is_crd() || (is_custom(object) && !object["metadata"].has("ownerReferences"))
        });
        Ok(Self {
            job,
            operator: None,
            has_account: account.is_some(),
            audit: AuditLog::open(&sandbox.audit_log())?,
            sandbox,
            tracker: Tracker::new(subjects.chain(&job.nudges.objects).map(ObjectId::of).collect()),
            deadline,
            kinds: always.chain(given).map(|(version, kind)| (version.to_owned(), kind.to_owned())).collect(),
            kind_names: HashMap::new(),
            leases: HashSet::new(),
            secrets: BTreeSet::new(),
        })
    }

    fn client(&self) -> &Client {
        self.sandbox.client()
    }

    fn run(&mut self) -> Result<Run> {
        let (job, mut uids) = (self.job, HashMap::new());
        objects::create_namespaces(self.client(), &job.given().collect::<Vec<_>>(), &job.namespace)?;
        let state: Vec<_> = job.state.iter().chain(&job.nudges.objects).collect();
        let mut unloaded = objects::load(self.client(), &state, &job.namespace, &mut uids)?;
        // An operator that finds its children in place may rightly create nothing.
        let has_children =
            job.state.iter().any(|it| it["metadata"].has("ownerReferences") || it.at("spec.template").has("spec"));
        let mut stages = Vec::new();
        for (index, step) in job.steps.iter().enumerate() {
            send(&Message::Progress(step.label.clone()))?;
            if step.operator.is_some() {
                self.stop_operator()?;
            }
            let mut applier_error = self.change(&step.change)?;
            unloaded = objects::load(self.client(), &unloaded, &job.namespace, &mut uids)?;
            self.sandbox.start_controllers()?;
            if let Some(script) = &step.operator {
                self.operator = Some(Operator::start(script, &self.sandbox, &job.nudges.env, self.has_account)?);
            }
            // Some operators install their own CRDs.
            let give_up = Instant::now() + job.quiet.saturating_mul(3).min(job.time_limit);
            while index == 0
                && (!unloaded.is_empty() || lacks_a_kind(applier_error.as_deref()))
                && Instant::now() < give_up
            {
                std::thread::sleep(LULL);
                applier_error = self.change(&step.change)?;
                unloaded = objects::load(self.client(), &unloaded, &job.namespace, &mut uids)?;
            }
            for object in &unloaded {
                objects::locate(self.client(), object, &job.namespace)?;
            }
            let cannot_begin = index == 0 && applier_error.is_some();
            let end = if cannot_begin { End::Settled } else { self.settle(step, index == 0)? };
            let (writes, reacted) = self.tracker.end_stage(settle::quiet(job, &self.tracker));
            let can_go_on = end == End::Settled && applier_error.is_none() && (reacted || index > 0 || has_children);
            stages.push(Stage { applier_error, writes, objects: self.snapshot()?, reacted, end });
            if !can_go_on {
                break;
            }
        }
        let log = self.operator.as_ref().map(Operator::log).unwrap_or_default();
        Ok(Run { stages, log, secrets: std::mem::take(&mut self.secrets).into_iter().collect() })
    }

    /// Returns the refusal, if there was one.
    fn change(&self, change: &Change) -> Result<Option<String>> {
        let (client, namespace) = (self.client(), &self.job.namespace);
        match change {
            Change::Edit(patches) => {
                let edited = patches.iter().try_for_each(|patch| objects::edit(client, patch, namespace));
                Ok(edited.err().map(|error| format!("{error:#}")))
            }
            Change::Apply { manifests, chart_crds, prune } => {
                let apply = || {
                    let error = applier::apply(self.job, &self.sandbox, manifests, chart_crds)?;
                    objects::wait_until_served(client, manifests.iter().chain(chart_crds)).map(|()| error)
                };
                let mut error = apply()?;
                // kubectl needs a second run for a resource whose CRD or namespace comes with it.
                if error.is_some() && self.job.applier.release.is_none() {
                    error = apply()?;
                }
                if error.is_none() {
                    prune.iter().try_for_each(|object| objects::delete(client, object, namespace))?;
                }
                Ok(error)
            }
        }
    }

    fn stop_operator(&mut self) -> Result<()> {
        let Some(operator) = self.operator.take() else { return Ok(()) };
        operator.stop();
        // What it did while stopping is not its successor's work.
        self.read_audit_log()?;
        self.tracker.end_stage(Duration::ZERO);
        self.tracker.forget_operator();
        // Its successor would wait for them to expire.
        for lease in std::mem::take(&mut self.leases) {
            self.client().delete(&lease, &DeleteOptions::default())?;
        }
        Ok(())
    }

    fn settle(&mut self, step: &Step, is_first: bool) -> Result<End> {
        let job = self.job;
        let mut nudged = HashSet::new();
        let (mut stored, mut stored_as_of, mut latency) = (Vec::new(), None, Duration::ZERO);
        self.tracker.prompt(Instant::now());
        loop {
            let dozed_off = Instant::now();
            std::thread::sleep(TICK);
            // Time in which the machine stood still is no quiet.
            if dozed_off.elapsed() > TICK + LULL {
                self.tracker.stage.last_progress = Instant::now();
            }
            self.sandbox.check_running()?;
            self.read_audit_log()?;
            if let Some(status) = self.operator.as_mut().and_then(Operator::ended) {
                return Ok(End::OperatorEnded(status));
            }
            let last_progress = self.tracker.stage.last_progress;
            let calm = last_progress.elapsed();
            let is_current =
                stored_as_of.is_some_and(|taken: Instant| taken > last_progress && taken.elapsed() < job.quiet);
            if calm >= LULL.min(job.quiet) && !is_current {
                let asked = Instant::now();
                (stored, stored_as_of, latency) = (self.snapshot()?, Some(Instant::now()), asked.elapsed());
                let may_nudge = self.tracker.stage.reacted || !is_first;
                if may_nudge && nudges::apply(self.client(), &job.nudges, &stored, &mut nudged)? {
                    self.tracker.prompt(Instant::now());
                }
                continue;
            }
            let wait = settle::wait(job, step, is_first, &self.tracker, &stored);
            if calm >= wait.time.saturating_add(latency * SLOWNESS) {
                return Ok(if self.tracker.has_heard() { End::Settled } else { End::OperatorSilent });
            }
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(End::TimedOut(wait.reason));
            }
        }
    }

    fn read_audit_log(&mut self) -> Result<()> {
        let now = Instant::now();
        for mut event in self.audit.read()? {
            self.tracker.follow(&event, now);
            if event.is_begun() {
                continue;
            }
            let place = &event.object_ref;
            if event.is_chatter() {
                if event.is_by_operator() && event.is_write() && place.resource == "leases" && !place.name.is_empty() {
                    let leases = Resource::namespaced("coordination.k8s.io/v1", "Lease", "leases");
                    self.leases.insert(leases.at(Some(&place.namespace), &place.name));
                }
                continue;
            }
            if event.is_by_operator() {
                self.tracker.request(now);
            }
            if event.is_write() {
                let id = self.identify(&event)?;
                if id.is("", "Secret") && !id.name.is_empty() {
                    // The log leaves a Secret's content out.
                    let secret = Resource::namespaced("v1", "Secret", "secrets").at(Some(&id.namespace), &id.name);
                    event.response_object = self.client().get(&secret).ok().flatten().unwrap_or_default();
                    self.remember_secrets(std::slice::from_ref(&event.response_object));
                }
                if event.is_by_operator() && !id.is_crd() {
                    self.kinds.insert((event.object_ref.group_version(), id.kind.to_string()));
                }
                self.tracker.write(id, &event, now);
            }
        }
        Ok(())
    }

    /// The object that a request is about. The log names its resource, not its kind.
    fn identify(&mut self, event: &Event) -> Result<ObjectId> {
        let place = &event.object_ref;
        let key = (place.group_version(), place.resource.clone());
        if !self.kind_names.contains_key(&key) {
            let served = self.client().resources(&key.0).unwrap_or_default();
            self.kind_names.extend(served.into_iter().map(|found| ((found.api_version, found.plural), found.kind)));
        }
        let kind = self.kind_names.get(&key).unwrap_or(&place.resource);
        let in_bodies =
            [&event.response_object, &event.request_object].into_iter().find_map(|it| it.at("metadata.name").as_str());
        let name = if place.name.is_empty() { in_bodies.unwrap_or_default() } else { &place.name };
        let namespace = if kind == "Namespace" { "" } else { &place.namespace };
        Ok(ObjectId::new(&place.api_group, kind, namespace, name))
    }

    fn snapshot(&mut self) -> Result<Vec<Value>> {
        let mut stored = objects::list(self.client(), &self.kinds)?;
        stored.retain(|object| object["type"].text() != "helm.sh/release.v1");
        stored.iter_mut().for_each(|object| drop(object.entry("metadata").remove("managedFields")));
        self.remember_secrets(&stored);
        Ok(stored)
    }

    fn remember_secrets(&mut self, objects: &[Value]) {
        let secrets =
            objects.iter().filter(|it| it["kind"].text() == "Secret" && it["type"].text() != "helm.sh/release.v1");
        self.secrets
            .extend(secrets.flat_map(|secret| secret["data"].entries()).map(|(_, value)| value.text().to_owned()));
    }
}

fn lacks_a_kind(applier_error: Option<&str>) -> bool {
    applier_error.is_some_and(|error| error.contains("no matches for kind"))
}
