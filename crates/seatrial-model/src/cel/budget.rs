//! The bound on the work of one evaluation.

use std::cell::Cell;

use cel::ExecutionError;
use cel::common::types::{CelBytes, CelList, CelMap, CelOptional, CelString};
use cel::common::value::Val;

use super::EvaluationError;
use super::data::Data;
use crate::Value;

const STEPS: usize = 2_000_000;

thread_local! {
    // The interpreter passes its functions no state. It runs on one thread from start to end.
    static LEFT: Cell<Result<usize, &'static str>> = const { Cell::new(Ok(0)) };
}

/// Runs one evaluation. Once it has given up its result is void, since `||` and `exists` swallow errors.
pub(super) fn within<T>(evaluation: impl FnOnce() -> T) -> Result<T, EvaluationError> {
    LEFT.set(Ok(STEPS));
    let result = evaluation();
    LEFT.get().map(|_| result).map_err(|reason| EvaluationError::Unsupported(reason.into()))
}

pub(super) fn spend(steps: usize) -> Result<(), ExecutionError> {
    let left = LEFT.get().and_then(|left| left.checked_sub(steps).ok_or("it takes too many steps"));
    LEFT.set(left);
    left.map(drop).map_err(give_up)
}

pub(super) fn give_up(reason: &'static str) -> ExecutionError {
    LEFT.set(Err(reason));
    ExecutionError::InternalError(reason.into())
}

/// The steps that it takes to read or copy all of a value.
pub(super) fn weight(value: &dyn Val) -> usize {
    1 + if let Some(data) = value.downcast_ref::<Data>() {
        weight_of_data(data.value())
    } else if let Some(text) = value.downcast_ref::<CelString>() {
        text.len() / 8
    } else if let Some(bytes) = value.downcast_ref::<CelBytes>() {
        bytes.len() / 8
    } else if let Some(list) = value.downcast_ref::<CelList>() {
        list.iter().map(|item| weight(&**item)).sum()
    } else if let Some(map) = value.downcast_ref::<CelMap>() {
        map.iter().map(|(key, entry)| weight(key.inner()) + weight(&**entry)).sum()
    } else {
        value.downcast_ref::<CelOptional>().and_then(CelOptional::inner).map_or(0, weight)
    }
}

fn weight_of_data(value: &Value) -> usize {
    let children = value.items().iter().chain(value.entries().map(|(_, entry)| entry));
    1 + value.text().len() / 8 + children.map(weight_of_data).sum::<usize>()
}
