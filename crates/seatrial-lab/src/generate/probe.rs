//! One update for each field of each kind. It adds the field, or changes it where it cannot be left out, so the first
//! install shows the field's default and the update shows whether it may change.

use seatrial_model::schema::Field;
use seatrial_model::{Path, Schema, Step, Value};

use super::values::Chooser;
use super::{Corpus, claim_status};
use crate::predict::Model;
use crate::tree::{is_editable, put, role_of, sites};
use crate::update::Update;

/// How many values are tried before a field is probed with one that the model takes to be invalid.
const TRIES: usize = 60;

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
    let mut fallback = None;
    for _ in 0..TRIES {
        let seed = *chooser.pick(&target.seeds)?;
        let Some(holder) = with_holder(&mut chooser, seed, &target.path) else { continue };
        let mut variant = |keep: bool| {
            let mut object = holder.clone();
            put(&mut object, &target.path, keep.then(|| value_for(&mut chooser, seed, &target.path)).flatten());
            object
        };
        let (without, new) = (variant(false), variant(true));
        let old = [without, holder].into_iter().find(|old| *old != new && model.installs(old));
        let is_set = target.path.find(&new).is_some_and(|value| !value.is_null() && value.as_str() != Some(""));
        if let Some(old) = old.filter(|_| is_set) {
            let drift =
                Vec::from_iter((old["kind"].text() == "PersistentVolumeClaim").then(|| claim_status(&old, true)));
            let update = Update { old, new, drift };
            if model.installs(&update.new) {
                return Some(update);
            }
            fallback = Some(update);
        }
    }
    fallback
}

fn value_for(chooser: &mut Chooser<'_>, seed: &Value, path: &Path) -> Option<Value> {
    let (Step::Field(name), above) = path.0.split_last()? else { return None };
    let holder = chooser.corpus.schema(seed).at(&Path(above.to_vec()));
    Some(chooser.field(holder, holder.field(name)?))
}

/// The seed with every struct and list on the way to `path`.
fn with_holder(chooser: &mut Chooser<'_>, seed: &Value, path: &Path) -> Option<Value> {
    let (schema, mut object) = (chooser.corpus.schema(seed), seed.clone());
    for length in 1..path.0.len() {
        let (above, here) = (Path(path.0[..length - 1].to_vec()), Path(path.0[..length].to_vec()));
        if here.find(&object).is_none() {
            // The missing field may be one of several alternatives, so its siblings sometimes make way.
            let is_struct =
                |site: &crate::tree::Site<'_>| site.value.as_map().is_some() || site.path.last_field() == "value";
            let snapshot = object.clone();
            let siblings = sites(&snapshot, schema)
                .into_iter()
                .filter(|site| site.path.0.len() == length && site.path.starts_with(&above));
            if length > 1 && chooser.chance(60) {
                for sibling in siblings
                    .filter(is_struct)
                    .filter(|site| !matches!(site.path.last_field(), "capacity" | "nodeAffinity"))
                {
                    put(&mut object, &sibling.path, None);
                }
            }
            let value = value_for(chooser, seed, &here)?;
            put(&mut object, &here, Some(value))?;
        }
    }
    Some(object)
}
