//! Edits that apply to every value of a type, wherever it is in an object.

use crate::schema::ObjectSchema;
use crate::{Schema, Value};

/// Calls `edit` on each struct, parents first, with its type. What no edit touches stays shared.
pub(super) fn rewrite(object: &mut Value, schema: &Schema, edit: &mut impl FnMut(&ObjectSchema, &mut Value)) {
    match (schema, &*object) {
        (Schema::Object(of), Value::Map(_)) if !of.name.is_empty() => {
            edit(of, object);
            let (Value::Map(map), mut position) = (object, of.positions()) else { return };
            map.replace_each(|name, value| match value {
                Value::Map(_) | Value::List(_) => rewritten(value, &of.fields[position(name)?].schema, edit),
                _ => None,
            });
        }
        (Schema::List(list), Value::List(items)) if matches!(list.items, Schema::Object(_)) => {
            for index in 0..items.len() {
                if let Some(item) = rewritten(&object.items()[index], &list.items, edit) {
                    object.items_mut()[index] = item;
                }
            }
        }
        _ => {}
    }
}

fn rewritten(value: &Value, schema: &Schema, edit: &mut impl FnMut(&ObjectSchema, &mut Value)) -> Option<Value> {
    let mut copy = value.clone();
    rewrite(&mut copy, schema, edit);
    let untouched = match (value, &copy) {
        (Value::Map(before), Value::Map(after)) => before.is_same(after),
        (Value::List(before), Value::List(after)) => std::sync::Arc::ptr_eq(before, after),
        _ => true,
    };
    (!untouched).then_some(copy)
}

/// Sets a field, or removes it for a value that the server would omit. It copies nothing if the field is so already.
pub(super) fn assign(object: &mut Value, name: &str, value: Value) {
    let omitted = value.is_null() || value.as_list().is_some_and(<[Value]>::is_empty);
    if omitted {
        object.remove(name);
    } else if object[name] != value {
        object.set(name, value);
    }
}

pub(super) fn append(object: &mut Value, name: &str, item: Value) {
    let items: Value = object[name].items().iter().cloned().chain([item]).collect();
    object.set(name, items);
}

/// The entries of the list at `dotted`, to edit.
pub(super) fn each_mut<'a>(object: &'a mut Value, dotted: &str) -> &'a mut [Value] {
    if object.at(dotted).is_null() {
        return &mut [];
    }
    object.at_mut(dotted).map(Value::items_mut).unwrap_or_default()
}

pub(super) fn lists(list: &Value, text: &str) -> bool {
    list.items().iter().any(|item| item.as_str() == Some(text))
}
