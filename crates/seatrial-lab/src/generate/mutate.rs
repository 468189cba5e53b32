//! The edits that turn one manifest into another.

use seatrial_model::{Path, Schema, Value, object};

use super::values::Chooser;
use crate::tree::{Site, is_editable, put, role_of, sites};

/// The new value for a site, or `Some(None)` to remove it; `None` if the mutation does not apply there.
type Mutation = fn(&mut Chooser<'_>, &Site<'_>) -> Option<Option<Value>>;

/// Each with its weight.
const MUTATIONS: [(u32, Mutation); 10] = [
    (26, add),
    (18, |_, site| is_inner(site).then_some(None)),
    (20, change),
    (8, duplicate),
    (6, reorder),
    (6, |_, site| is_inner(site).then_some(Some(Value::Null))),
    (5, empty),
    (2, retype),
    (7, switch),
    (2, misspell),
];

/// Whether a site is neither the whole object nor its metadata, which hold its name.
fn is_inner(site: &Site<'_>) -> bool {
    !site.path.is_empty() && site.path != Path::of("metadata")
}

/// Applies one random mutation.
pub fn mutate(chooser: &mut Chooser<'_>, object: &Value) -> Value {
    let mut all = sites(object, chooser.corpus.schema(object));
    let mut ticket = chooser.rng.u32(..MUTATIONS.iter().map(|(weight, _)| weight).sum::<u32>());
    let chosen = MUTATIONS.iter().find(|(weight, _)| ticket.checked_sub(*weight).map(|rest| ticket = rest).is_none());
    let mutation = chosen.map_or(add as Mutation, |(_, mutation)| *mutation);
    chooser.rng.shuffle(&mut all);
    let mut mutated = object.clone();
    match all.iter().find_map(|site| Some((site, mutation(chooser, site)?))) {
        Some((site, Some(whole))) if site.path.is_empty() => mutated = whole,
        Some((site, value)) => drop(put(&mut mutated, &site.path, value)),
        None => {}
    }
    mutated
}

fn add(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let mut grown = site.value.clone();
    let entry_role = format!("{}[]", site.role);
    match (site.schema, site.value) {
        (Schema::List(list), Value::List(items)) => {
            let mut items = items.to_vec();
            items.insert(chooser.rng.usize(..=items.len()), chooser.value(&list.items, &entry_role));
            grown = items.into();
        }
        (Schema::Object(object), Value::Map(_)) => match &object.others {
            Some(entries) => grown.set(&chooser.key(&site.role), chooser.value(entries, &entry_role)),
            None => add_field(chooser, site, &mut grown, |_| true)?,
        },
        _ => return None,
    }
    Some(Some(grown))
}

fn add_field(chooser: &mut Chooser<'_>, site: &Site<'_>, to: &mut Value, fits: impl Fn(&Schema) -> bool) -> Option<()> {
    let Schema::Object(object) = site.schema else { return None };
    let is_free =
        |name: &str| !site.value.has(name) && is_editable(&site.path.field(name), &role_of(site.schema, name, ""));
    let absent: Vec<_> = object.fields.iter().filter(|field| is_free(&field.name) && fits(&field.schema)).collect();
    let field = chooser.pick(&absent)?;
    to.set(&field.name, chooser.field(site.schema, field));
    Some(())
}

fn change(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let is_leaf = !matches!(site.value, Value::Map(_) | Value::List(_));
    if !is_inner(site) || !is_leaf && chooser.chance(80) {
        return None;
    }
    let (holder, name) = site.role.rsplit_once('.')?;
    let holder = chooser.corpus.catalog.schema(holder);
    let value = match holder.field(name) {
        Some(field) => chooser.field(&holder, field),
        None => chooser.value(site.schema, &site.role),
    };
    (value != *site.value).then_some(Some(value))
}

/// Lists an entry twice, often with one of its fields changed.
fn duplicate(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let (mut items, schema) = (site.value.items().to_vec(), &site.schema.list().items);
    let mut twin = chooser.pick(&items)?.clone();
    if let Schema::Object(object) = schema
        && let Some(field) = chooser.pick(&object.fields).filter(|_| chooser.chance(70))
        && is_editable(&Path::default(), &role_of(schema, &field.name, ""))
    {
        twin.set(&field.name, chooser.field(schema, field));
    }
    items.insert(chooser.rng.usize(..=items.len()), twin);
    Some(Some(items.into()))
}

fn reorder(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let mut items = site.value.items().to_vec();
    chooser.rng.shuffle(&mut items);
    (items != site.value.items()).then(|| Some(items.into()))
}

fn empty(_: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let zero = match site.value {
        Value::Map(_) => object! {},
        Value::List(_) => Vec::new().into(),
        Value::Str(_) => "".into(),
        Value::Bool(_) => false.into(),
        _ => 0.into(),
    };
    is_inner(site).then_some(Some(zero))
}

fn retype(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let retyped = match site.value {
        Value::Str(_) => chooser.pick(&[Value::Int(8080), Value::Bool(true), Value::Float(1.5)])?.clone(),
        Value::Map(_) => vec![site.value.clone()].into(),
        Value::List(items) => items.first()?.clone(),
        other => other.to_json().into(),
    };
    is_inner(site).then_some(Some(retyped))
}

/// Swaps one field of a small struct for another, as a change of a volume's source or a probe's handler does.
fn switch(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let is_struct = |schema: &Schema| matches!(schema, Schema::Object(object) if object.others.is_none());
    let is_alternative = |name: &str| is_struct(site.schema.child(name)) || name == "value";
    let present: Vec<_> = site.value.entries().map(|(name, _)| name).filter(|name| is_alternative(name)).collect();
    let mut switched = site.value.clone();
    switched.remove(chooser.pick(&present).filter(|_| present.len() == 1 && is_inner(site))?);
    add_field(chooser, site, &mut switched, is_struct)?;
    Some(Some(switched))
}

fn misspell(chooser: &mut Chooser<'_>, site: &Site<'_>) -> Option<Option<Value>> {
    let names: Vec<_> =
        site.value.entries().map(|(name, _)| name).filter(|name| site.schema.field(name).is_some()).collect();
    let name = chooser.pick(&names).filter(|_| is_inner(site))?;
    let mut misspelled = site.value.clone();
    let value = misspelled.remove(name)?;
    misspelled.set(&if chooser.rng.bool() { format!("{name}s") } else { name.to_uppercase() }, value);
    Some(Some(misspelled))
}
