//! The walk that checks each value by its type: first against the field tables, then by the code for that type.

use super::fields::{Constraint, Facts, facts};
use super::node::{Node, Write};
use super::{kinds, pod};
use crate::{Quantity, Schema, Value};

const NANOS: i128 = 1_000_000_000;

pub(super) fn walk(node: &Node<'_>, schema: &Schema, write: &Write<'_>) {
    match schema {
        Schema::List(list) if matches!(list.items, Schema::Object(_)) => {
            node.each("").for_each(|item| walk(&item, &list.items, write));
        }
        Schema::Object(object) if !object.name.is_empty() => {
            let facts = facts(&object.name);
            if let Some(facts) = facts {
                check_facts(node, facts, schema, write);
            }
            for (name, member) in node.members() {
                let is_listed = |pick: fn(&Facts) -> &[&str]| facts.is_some_and(|facts| pick(facts).contains(&name));
                match (member.value, object.field(name)) {
                    (Value::Str(_), Some(field)) if !field.allowed.is_empty() && !is_listed(|all| &all.enumerated) => {
                        member.among(&field.allowed);
                    }
                    (Value::Map(_) | Value::List(_), Some(field))
                        if !matches!(name, "metadata" | "status") && !is_listed(|all| &all.opaque) =>
                    {
                        walk(&member, &field.schema, write);
                    }
                    _ => {}
                }
            }
            if let Some(check) = pod::check_for(&object.name).or_else(|| kinds::check_for(&object.name)) {
                check(node, write);
            }
        }
        _ => {}
    }
}

fn check_facts(node: &Node<'_>, facts: &Facts, schema: &Schema, write: &Write<'_>) {
    for (name, constraints) in &facts.constraints {
        let field = node.key(name);
        if !field.is_null() {
            constraints.iter().for_each(|constraint| check(&field, constraint, schema.child(name), write));
        } else if matches!(constraints.first(), Some(Constraint::Required)) {
            field.required();
        }
    }
    for (fields, count) in &facts.choices {
        node.choice(fields, count);
    }
}

fn check(node: &Node<'_>, constraint: &Constraint, schema: &Schema, write: &Write<'_>) {
    match (constraint, node.value) {
        (Constraint::Required, _) => drop(node.required()),
        (Constraint::Keys(format), _) => node.keys_are(format),
        (Constraint::Unique(keys), _) => node.unique(keys),
        (Constraint::AtMost(most), Value::Str(text)) if text.len() > *most => {
            node.invalid(format!("is longer than {most} bytes"));
        }
        (Constraint::AtMost(most), _) if node.items().len().max(node.entries().count()) > *most => {
            node.invalid(format!("has more than {most} entries"));
        }
        (Constraint::AtMost(_), _) => {}
        (Constraint::LoneStar, _) => {
            for star in node.each("").filter(|item| item.text() == "*") {
                star.invalid_if(node.items().len() > 1, "is '*', which must be the only entry");
            }
        }
        (_, Value::List(_)) => node.each("").for_each(|item| check(&item, constraint, &schema.list().items, write)),
        (_, Value::Map(_)) => {
            node.members().for_each(|(key, entry)| check(&entry, constraint, schema.child(key), write))
        }
        (Constraint::Range(range), _) if matches!(schema, Schema::Quantity) => {
            if node.quantity() < Some(Quantity::from_nanos(i128::from(*range.start()) * NANOS)) {
                node.invalid(format!("must be at least {}", range.start()));
            }
        }
        (Constraint::Range(range), _) => node.within(range),
        (Constraint::Positive, _) => {
            node.invalid_if(node.quantity().is_some_and(|amount| amount.nanos() <= 0), "must be more than 0");
        }
        (Constraint::In(allowed), _) => node.among(allowed),
        (Constraint::Is(format), _) => node.is(format),
        (Constraint::Cel, _) => {
            if write.stored.and_then(|stored| node.path().find(stored)) == Some(node.value) {
                return;
            }
            if let Some(reason) = super::expression::fault(node.text()) {
                node.invalid(format!("is not valid CEL: {reason}"));
            } else {
                node.unchecked("The server checks the types in this CEL expression.", super::DRY_RUN);
            }
        }
    }
}
