//! The steps that write, create and delete one object.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use seatrial_model::{ObjectId, Path, Value, object};
use seatrial_plan::Subject;
use seatrial_plan::route::MANAGER;

use super::{Run, changed};
use crate::client::{DeleteOptions, Error, PatchType, Propagation, Target, WriteOptions};
use crate::live::dry_run::applier_manager;
use crate::live::objects::target;

/// How often a request is made again because a controller wrote the object's status in between.
const CONFLICTS: usize = 20;

/// Repeats a read and a conditional write for as long as the write finds a newer version.
pub(super) fn without_conflict<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let mut left = 0..CONFLICTS;
    loop {
        match attempt() {
            Err(error) if error.downcast_ref().is_some_and(Error::is_conflict) && left.next().is_some() => {}
            done => return done,
        }
    }
}

impl Run<'_> {
    pub(super) fn target(&self, object: &Subject) -> Result<Target> {
        let resource = self.client.resource(&object.api_version, &object.id.kind)?;
        Ok(target(&resource.with_context(|| format!("the server does not serve {}", object.api_version))?, &object.id))
    }

    /// An applier that patches does not mind who owns a field. One that applies would conflict with its own name.
    pub(super) fn options(&self, is_ours: bool) -> WriteOptions<'_> {
        let manager = if is_ours || self.route.server_side { MANAGER } else { applier_manager(&self.update.settings) };
        WriteOptions { manager, dry_run: self.is_trial, ..WriteOptions::default() }
    }

    fn note_written(&mut self, object: &Subject, stored: &Value) -> Result<()> {
        if self.is_trial {
            return Ok(());
        }
        self.touched.insert(object.id.clone(), stored["metadata"]["uid"].text().into());
        self.last_write = Instant::now();
        self.disown(object, false)
    }

    pub(super) fn write(&mut self, object: &Subject, fields: &[(Path, Value)]) -> Result<()> {
        let at = self.target(object)?;
        // A new CRD changes how its resources read, and that is nobody else's doing.
        let is_reshaped =
            self.touched.keys().any(|it| it.is_crd() && it.name.ends_with(&format!(".{}", object.id.group)));
        if let Some(planned) = self.snapshot.stored(&object.id).filter(|_| is_reshaped && !object.id.is_crd()) {
            self.touched.entry(object.id.clone()).or_insert_with(|| planned["metadata"]["uid"].text().into());
        }
        let stored = without_conflict(|| {
            let mut current = self.client.get(&at)?.ok_or_else(|| changed(&object.id))?;
            self.expect_as_planned(&object.id, Some(&current))?;
            fields.iter().for_each(|(path, value)| path.put(&mut current, value.clone()));
            Ok(self.client.update(&at, &current, &self.options(false))?.object)
        })?;
        self.note_written(object, &stored)
    }

    pub(super) fn create(&mut self, object: &Subject, body: &Value, shared: bool) -> Result<()> {
        let stored = match self.client.create(&self.target(object)?, body, &self.options(shared)) {
            Err(error) if error.is_already_exists() => return Err(changed(&object.id)),
            created => created?.object,
        };
        self.note_written(object, &stored)
    }

    /// Gives up seatrial's claim on fields, so that the applier can take them without a conflict. An object with no
    /// manager at all would be given one that conflicts, so until the applier has run a claim on nothing stays.
    pub(super) fn disown(&self, object: &Subject, applier_has_run: bool) -> Result<()> {
        if !self.route.server_side {
            return Ok(());
        }
        let at = self.target(object)?;
        without_conflict(|| {
            let Some(current) = self.client.get(&at)? else { return Ok(()) };
            let entries = current["metadata"]["managedFields"].items().iter().cloned();
            let (ours, mut kept): (Vec<_>, Vec<_>) = entries.partition(|entry| entry["manager"].text() == MANAGER);
            let Some(mut placeholder) = ours.into_iter().next() else { return Ok(()) };
            if kept.is_empty() {
                placeholder.set("fieldsV1", object! {"f:metadata": object! {"f:generateName": object! {}}});
                kept.push(if applier_has_run {
                    object! {}
                } else {
                    placeholder
                });
            }
            let metadata =
                object! {"resourceVersion": current["metadata"]["resourceVersion"].clone(), "managedFields": kept};
            self.client.patch(&at, PatchType::Merge, &object! {"metadata": metadata}, &self.options(true))?;
            Ok(())
        })
    }

    /// Deletes only once the server has accepted the replacement, and the backup is on disk.
    pub(super) fn delete(&mut self, object: &Subject, orphan: bool, replacement: &Value) -> Result<()> {
        let at = self.target(object)?;
        let uid = without_conflict(|| {
            let current = match self.client.get(&at)? {
                Some(current) if !current["metadata"].has("deletionTimestamp") => current,
                going if self.journal.backups().iter().any(|backup| ObjectId::of(backup) == object.id) => {
                    return Ok(going.map(|going| going["metadata"]["uid"].clone()));
                }
                _ => return Err(changed(&object.id)),
            };
            self.expect_as_planned(&object.id, Some(&current))?;
            self.validate(replacement, &current)?;
            if !self.is_trial {
                self.back_up(std::slice::from_ref(&current))?;
            }
            let options = DeleteOptions {
                uid: current["metadata"]["uid"].as_str(),
                resource_version: current["metadata"]["resourceVersion"].as_str(),
                propagation: if orphan { Propagation::Orphan } else { Propagation::Background },
                dry_run: self.is_trial,
                ..DeleteOptions::default()
            };
            self.client.delete(&at, &options)?;
            Ok(Some(current["metadata"]["uid"].clone()))
        })?;
        uid.filter(|_| !self.is_trial).map_or(Ok(()), |uid| self.await_gone(object, &at, &uid))
    }

    /// The server validates and admits an object before it finds that its name is taken.
    fn validate(&self, replacement: &Value, holder: &Value) -> Result<()> {
        let id = ObjectId::of(replacement);
        let at = self.target(&Subject { api_version: replacement["apiVersion"].text().into(), id })?;
        let body = without_what_is_held(replacement, holder);
        match self.client.create(&at, &body, &WriteOptions { dry_run: true, ..self.options(false) }) {
            Err(error) if error.is_already_exists() => Ok(()),
            // A quota is asked last, and counts the object twice while the old one exists.
            Err(error)
                if error.is_forbidden()
                    && error.to_string().contains("exceeded quota")
                    && !needs_more(&body, holder) =>
            {
                Ok(())
            }
            tried => Ok(tried.map(drop)?),
        }
    }

    /// Until the name is free a create fails, and a patch is lost with the object.
    fn await_gone(&self, object: &Subject, at: &Target, uid: &Value) -> Result<()> {
        let started = Instant::now();
        self.wait(|| {
            let Some(going) = self.client.get(at)?.filter(|it| it["metadata"]["uid"] == *uid) else { return Ok(None) };
            let finalizers = &going["metadata"]["finalizers"];
            // With no controller manager nothing orphans, and nothing was ever made that would need it.
            let is_unattended = finalizers.items() == ["orphan".into()] && !going["status"].has("observedGeneration");
            if is_unattended && started.elapsed() > Duration::from_millis(500) && !self.has_dependents(&going)? {
                let patch = object! {"metadata": object! {"uid": uid.clone(), "finalizers": Value::Null}};
                self.client
                    .patch(at, PatchType::Merge, &patch, &self.options(true))
                    .map(drop)
                    .or_else(ignore_not_found)?;
            }
            Ok(Some(format!("{} still waits for its finalizers {finalizers}", object.id)))
        })
    }

    /// Deletes an object that the new version drops, if it is still the one that the plan saw.
    pub(super) fn prune(&self, object: &Subject) -> Result<()> {
        let Some((address, found)) = self.snapshot.objects.get(&object.id) else { return Ok(()) };
        let Some((resource, stored)) = address.resource.as_ref().zip(found.object()) else { return Ok(()) };
        let options = DeleteOptions { uid: stored["metadata"]["uid"].as_str(), ..DeleteOptions::default() };
        match self.client.delete(&target(resource, &object.id), &options) {
            Err(error) if error.is_conflict() => Err(changed(&object.id)),
            deleted => deleted.map(drop).with_context(|| format!("cannot delete {}", object.id)),
        }
    }
}

pub(super) fn ignore_not_found(error: Error) -> Result<(), Error> {
    if error.is_not_found() { Ok(()) } else { Err(error) }
}

/// A Service without the ports and the address that `holder` will give up, for which the server would refuse it now.
fn without_what_is_held(replacement: &Value, holder: &Value) -> Value {
    let mut body = replacement.clone();
    let (true, Some(spec)) = (holder["kind"].text() == "Service", body.get_mut("spec")) else { return body };
    let held = &holder["spec"];
    let ports: Vec<_> =
        held["ports"].items().iter().map(|port| &port["nodePort"]).chain([&held["healthCheckNodePort"]]).collect();
    for port in spec.get_mut("ports").map(Value::items_mut).unwrap_or_default() {
        if ports.contains(&&port["nodePort"]) {
            port.remove("nodePort");
        }
    }
    if ports.contains(&&spec["healthCheckNodePort"]) {
        spec.remove("healthCheckNodePort");
    }
    if spec["clusterIP"] == held["clusterIP"] && spec["clusterIP"].text() != "None" {
        spec.remove("clusterIP");
        spec.remove("clusterIPs");
    }
    body
}

/// Whether a replacement may count for more against a quota than the object that it replaces.
fn needs_more(replacement: &Value, holder: &Value) -> bool {
    let (new, old) = (&replacement["spec"], &holder["spec"]);
    match holder["kind"].text() {
        "Pod" => true,
        "Service" => new["type"] != old["type"] || new["ports"].items().len() > old["ports"].items().len(),
        _ => false,
    }
}
