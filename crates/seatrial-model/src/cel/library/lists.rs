//! Lists and sets, and what the two-variable macros expand to.

use std::cmp::Ordering;
use std::collections::HashMap;

use cel::common::types::{CelMap, CelOptional};
use cel::common::value::{CowVal, Val};

use super::Arg::List;
use super::Refusal::{BadArgument, NotMine};
use super::{Arg, Outcome, Refusal, boolean, integer, list};
use crate::cel::budget;

type Items<'v> = [Box<dyn Val + 'v>];

pub(super) fn call<'v>(name: &str, arguments: &[Arg<'_, 'v>], values: &[CowVal<'_, 'v>]) -> Outcome<'v> {
    let position = |found: Option<usize>| integer(found.map_or(-1, |index| index as i64));
    Ok(match (name, arguments, values) {
        ("isSorted", [List(items)], _) => {
            let mut pairs = items.iter().zip(items.iter().skip(1));
            boolean(pairs.try_fold(true, |sorted, (a, b)| order(&**a, &**b).map(|order| sorted && order.is_le()))?)
        }
        ("min" | "max", [List(items)], _) => {
            let better = if name == "min" { Ordering::Less } else { Ordering::Greater };
            let first = items.first().ok_or(BadArgument)?;
            let pick = |best, item| {
                Ok::<_, Refusal>(if order(Box::as_ref(item), Box::as_ref(best))? == better { item } else { best })
            };
            items.iter().try_fold(first, pick)?.clone()
        }
        ("sum", [List([])], _) => integer(0),
        ("sum", [List([first, rest @ ..])], _) => rest.iter().try_fold(first.clone(), |sum, item| -> Outcome<'v> {
            budget::spend(budget::weight(&*sum))?;
            Ok(sum.as_adder().ok_or(BadArgument)?.add(&**item)?.into_owned())
        })?,
        ("indexOf", [List(items), _], [_, wanted]) => position(items.iter().position(|item| item.equals(&**wanted))),
        ("lastIndexOf", [List(items), _], [_, wanted]) => {
            position(items.iter().rposition(|item| item.equals(&**wanted)))
        }
        ("first", [List(items)], _) => Box::new(CelOptional::from(items.first().cloned())),
        ("last", [List(items)], _) => Box::new(CelOptional::from(items.last().cloned())),
        ("optional.unwrap" | "unwrapOpt", [List(items)], _) => {
            list(items.iter().filter_map(|item| Some(item.downcast_ref::<CelOptional>()?.inner()?.clone_as_boxed())))
        }
        ("distinct", [List(items)], _) => {
            pay_to_compare(items, items)?;
            list(
                items.iter().enumerate().filter(|(index, item)| !items[..*index].contains(item)).map(|it| it.1.clone()),
            )
        }
        ("sets.contains" | "sets.equivalent" | "sets.intersects", [List(left), List(right)], _) => {
            pay_to_compare(left, right)?;
            let within = |inner: &Items<'v>, outer: &Items<'v>| inner.iter().all(|item| outer.contains(item));
            boolean(match name {
                "sets.contains" => within(right, left),
                "sets.equivalent" => within(right, left) && within(left, right),
                _ => left.iter().any(|item| right.contains(item)),
            })
        }
        ("pairs", [List(items)], _) => {
            list((0..).zip(*items).map(|(index, item)| list([integer(index), item.clone()])))
        }
        ("pairs", _, [map]) => {
            let mut entries: Vec<_> = map.downcast_ref::<CelMap>().ok_or(NotMine)?.iter().collect();
            entries.sort_by_key(|(key, _)| *key);
            list(entries.into_iter().map(|(key, value)| list([key.inner().clone_as_boxed(), value.clone()])))
        }
        ("merge", [List(maps)], _) => {
            let mut merged = HashMap::new();
            for map in *maps {
                for (key, value) in map.downcast_ref::<CelMap>().ok_or(NotMine)?.iter() {
                    if merged.insert(key.clone(), value.clone()).is_some() {
                        return Err(BadArgument);
                    }
                }
            }
            Box::new(CelMap::from(merged))
        }
        _ => return Err(NotMine),
    })
}

fn order(left: &dyn Val, right: &dyn Val) -> Result<Ordering, Refusal> {
    Ok(left.as_comparer().ok_or(BadArgument)?.compare(right)?)
}

fn pay_to_compare(left: &Items<'_>, right: &Items<'_>) -> Result<(), Refusal> {
    Ok(budget::spend(left.iter().map(|item| budget::weight(&**item)).sum::<usize>().saturating_mul(right.len()))?)
}
