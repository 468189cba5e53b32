//! Small questions about the fields of objects. A path here has `[]` for any entry of a list.

use std::collections::BTreeSet;

use seatrial_model::Value;

/// What changes with every write.
const BOOKKEEPING: &[&str] = &["metadata.resourceVersion", "metadata.generation", "metadata.managedFields"];

fn below(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// The fields in which two versions of an object differ, with the new value of each.
pub(super) fn changed<'a>(old: &Value, new: &'a Value) -> Vec<(String, &'a Value)> {
    fn walk<'a>(path: &str, old: &Value, new: &'a Value, found: &mut Vec<(String, &'a Value)>) {
        match (old, new) {
            _ if old == new || BOOKKEEPING.contains(&path) => {}
            (Value::Map(_) | Value::Null, Value::Map(_)) => {
                let keys: BTreeSet<_> = old.entries().chain(new.entries()).map(|(key, _)| key.as_str()).collect();
                keys.into_iter().for_each(|key| walk(&below(path, key), &old[key], &new[key], found));
            }
            (Value::List(old), Value::List(new)) if old.len() == new.len() => {
                old.iter().zip(new.iter()).for_each(|(old, new)| walk(&format!("{path}[]"), old, new, found));
            }
            _ => found.push((path.to_owned(), new)),
        }
    }
    let mut found = Vec::new();
    walk("", old, new, &mut found);
    found
}

/// The fields at or below `path` that were sent with a value and are not stored.
pub(super) fn dropped(path: &str, sent: &Value, stored: &Value) -> Vec<String> {
    match (sent, stored) {
        _ if sent.is_zero() => Vec::new(),
        (_, Value::Null) => vec![path.to_owned()],
        (Value::List(sent), Value::List(stored)) if sent.len() == stored.len() => sent
            .iter()
            .zip(stored.iter())
            .flat_map(|(sent, stored)| dropped(&format!("{path}[]"), sent, stored))
            .collect(),
        _ => sent.entries().flat_map(|(key, sent)| dropped(&below(path, key), sent, &stored[key.as_str()])).collect(),
    }
}

/// Whether `object` has every field of `part`. An entry of a list in `part` may match any entry.
pub(super) fn contains(object: &Value, part: &Value) -> bool {
    match part {
        Value::Map(_) => part.entries().all(|(key, part)| contains(&object[key.as_str()], part)),
        Value::List(parts) => parts.iter().all(|part| object.items().iter().any(|item| contains(item, part))),
        _ => object == part,
    }
}

/// Whether a value starts with a date, or is the present as a Unix time in any unit down to nanoseconds.
pub(super) fn is_time(value: &Value) -> bool {
    let text = value.as_str().map_or_else(|| value.to_json(), str::to_owned);
    let shape: String = text.chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    shape == "0000-00-00"
        || text.get(..10).and_then(|start| start.parse().ok()).is_some_and(|at| now.abs_diff(at) < 3600)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn yaml(text: &str) -> Value {
        seatrial_model::yaml::parse(text).unwrap()
    }

    #[test]
    fn a_write_that_changes_only_bookkeeping_changes_nothing() {
        let old = yaml("{metadata: {resourceVersion: '1'}, spec: {ports: [{port: 1}], gone: 1}}");
        assert!(
            changed(&old, &yaml("{metadata: {resourceVersion: '2'}, spec: {ports: [{port: 1}], gone: 1}}")).is_empty()
        );
        let new = yaml("{metadata: {resourceVersion: '2'}, spec: {ports: [{port: 2}]}}");
        let paths: Vec<_> = changed(&old, &new).into_iter().map(|(path, _)| path).collect();
        assert_eq!(paths, ["spec.gone", "spec.ports[].port"]);
    }

    #[test]
    fn only_a_field_with_a_value_counts_as_dropped() {
        let (sent, stored) = (yaml("{a: 1, b: null, c: [{d: 1, e: 2}]}"), yaml("{a: 1, c: [{d: 1}]}"));
        assert_eq!(dropped("status", &sent, &stored), ["status.c[].e"]);
    }
}
