//! One update for each field of each kind. It adds the field, or changes it where it cannot be left out, so the first
//! install shows the field's default and the update shows whether it may change.

use seatrial_model::schema::Field;
use seatrial_model::{Path, Schema, Step, Value};

use super::values::Chooser;
use super::{Corpus, claim_status};
use crate::predict::Model;
use crate::tree::{is_editable, put, role_of};
use crate::update::Update;

/// How many values are tried before a field is probed with one that the model takes to be invalid.
const TRIES: usize = 100;
/// How many edits of other fields are tried for each value.
const REPAIRS: usize = 12;

/// A field of a kind, reached through the first entry of each list.
pub struct Target<'a> {
    pub seeds: Vec<&'a Value>,
    pub path: Path,
}

impl std::fmt::Display for Target<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let seed = self.seeds.first().copied().unwrap_or(&Value::Null);
        write!(
            out,
            "{}\t{}\t{}",
            seed["apiVersion"].text(),
            seed["kind"].text(),
            self.path.to_string().replace("[0]", "[]")
        )
    }
}

/// Every field that a manifest can set, of every kind that has a seed.
pub fn targets(corpus: &Corpus) -> Vec<Target<'_>> {
    let mut targets = Vec::new();
    for (api_version, kind) in corpus.catalog.served() {
        let is_of_kind = |seed: &&Value| seed["apiVersion"].text() == api_version && seed["kind"].text() == kind;
        let seeds: Vec<_> = corpus.seeds.iter().filter(is_of_kind).collect();
        if let Some(seed) = seeds.first() {
            let paths =
                paths(corpus.schema(seed), &Path::default()).into_iter().filter(|path| *path != Path::of("metadata"));
            targets.extend(paths.map(|path| Target { seeds: seeds.clone(), path }));
        }
    }
    // Eight kinds repeat the fields of a Pod, so a run that is cut short has seen each of the others first.
    targets.sort_by_cached_key(|target| target.path.to_string().contains("template.spec."));
    targets
}

fn paths(schema: &Schema, at: &Path) -> Vec<Path> {
    match schema {
        Schema::List(list) => paths(&list.items, &at.index(0)),
        Schema::Object(object) => {
            let fields = object.fields.iter().map(|field| (at.field(&field.name), field));
            let fields = fields.filter(|(path, field)| is_editable(path, &role_of(schema, &field.name, "")));
            // Only a subresource can add an ephemeral container.
            let below = |path: &Path, field: &Field| match field.name.as_str() {
                "ephemeralContainers" => Vec::new(),
                _ => paths(&field.schema, path),
            };
            fields.flat_map(|(path, field)| [vec![path.clone()], below(&path, field)].concat()).collect()
        }
        _ => Vec::new(),
    }
}

pub fn update(corpus: &Corpus, model: Model, target: &Target<'_>, number: usize) -> Option<Update> {
    let mut chooser = Chooser::new(corpus, 0, number);
    let (mut chosen, path) = (None, &target.path);
    for attempt in 0..TRIES {
        let (mut seed, is_hard) = ((*chooser.pick(&target.seeds)?).clone(), attempt >= TRIES / 5);
        if is_hard {
            vary(&mut chooser, &mut seed, path);
        }
        let Some((holder, mut new)) = with_field(&mut chooser, &seed, path, is_hard) else { continue };
        if is_hard {
            new = repaired(&mut chooser, model, new, path);
        }
        if path.find(&new).is_none_or(|value| value.is_null() || value.as_str() == Some("")) {
            continue;
        }
        let is_valid = model.installs(&new);
        if is_valid || chosen.is_none() {
            let mut without = new.clone();
            put(&mut without, path, None);
            let mut olds = [without, holder, seed].into_iter();
            let Some(old) = olds.find(|old| *old != new && model.installs(old)) else { continue };
            let is_claim = old["kind"].text() == "PersistentVolumeClaim";
            chosen = Some(Update { drift: Vec::from_iter(is_claim.then(|| claim_status(&old, true))), old, new });
            if is_valid {
                break;
            }
        }
    }
    chosen
}

/// On the way to `path`, puts another entry first in each list, and may borrow the pod spec of another kind.
fn vary(chooser: &mut Chooser<'_>, seed: &mut Value, path: &Path) {
    for above in (1..path.0.len()).map(|length| Path(path.0[..length].to_vec())) {
        if let Some(mut items) = above.find(seed).and_then(Value::as_list).map(<[Value]>::to_vec) {
            chooser.rng.shuffle(&mut items);
            put(seed, &above, Some(items.into()));
        } else if above.to_string().ends_with("template.spec") && chooser.rng.bool() {
            let specs = chooser.corpus.values.get("core.v1.PodTemplateSpec.spec");
            put(seed, &above, specs.and_then(|specs| chooser.pick(specs)).cloned());
        }
    }
}

/// Many fields are valid only with, or without, another. This edits near each fault, and leaves the probed value alone.
fn repaired(chooser: &mut Chooser<'_>, model: Model, mut object: Value, probed: &Path) -> Value {
    let (schema, mut faults) = (chooser.corpus.schema(&object), model.faults(&object));
    for _ in 0..REPAIRS {
        let Some(fault) = chooser.pick(&faults) else { break };
        let length =
            if chooser.chance(60) { fault.0.len().saturating_sub(1) } else { chooser.rng.usize(..=fault.0.len()) };
        let above = Path(fault.0[..length].to_vec());
        let (holder @ Schema::Object(fields), Some(present)) = (schema.at(&above), above.find(&object)) else {
            continue;
        };
        let is_likely = |field: &&Field| present.has(&field.name) || field.name == fault.last_field();
        let any = chooser.chance(40);
        let near: Vec<_> = fields.fields.iter().filter(|field| any || is_likely(field)).collect();
        let Some(field) = chooser.pick(&near) else { continue };
        let (path, mut edited) = (above.field(&field.name), object.clone());
        if path == Path::of("metadata") || !is_editable(&path, &role_of(holder, &field.name, "")) {
            continue;
        }
        let removes = present.has(&field.name) && chooser.rng.bool();
        put(&mut edited, &path, (!removes).then(|| chooser.field(holder, field)));
        if probed.find(&edited) == probed.find(&object) {
            let left = model.faults(&edited);
            if left.len() <= faults.len() && left != faults {
                (object, faults) = (edited, left);
            }
        }
    }
    object
}

/// The seed with every struct and list on the way to `path`: before and after that field gets a value.
fn with_field(chooser: &mut Chooser<'_>, seed: &Value, path: &Path, may_switch: bool) -> Option<(Value, Value)> {
    let (mut holder, mut object) = (seed.clone(), seed.clone());
    for length in 1..=path.0.len() {
        let (above, here) = (Path(path.0[..length - 1].to_vec()), Path(path.0[..length].to_vec()));
        let is_missing = here.find(&object).is_none();
        if !is_missing && length < path.0.len() {
            continue;
        }
        let Some(Step::Field(name)) = here.0.last() else { return None };
        holder = object.clone();
        // A missing field may be one of several alternatives, so the others sometimes make way.
        if may_switch && is_missing && length > 1 && chooser.chance(40) {
            let is_rival =
                |name: &str, value: &Value| value.as_map().is_some() && name != "capacity" || name == "value";
            for (rival, _) in above.find(&holder)?.entries().filter(|(name, value)| is_rival(name, value)) {
                put(&mut object, &above.field(rival), None);
            }
        }
        let parent = chooser.corpus.schema(seed).at(&above);
        put(&mut object, &here, Some(chooser.field(parent, parent.field(name)?)))?;
    }
    Some((holder, object))
}
