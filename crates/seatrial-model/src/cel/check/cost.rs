//! The server's worst-case price of one function call.

use super::{Checker, Term};

/// Reading a string costs a tenth for each character.
fn reading(size: u64) -> u64 {
    (size as f64 * 0.1).ceil() as u64
}

/// The cost of a call without its arguments, and the size of its result if that is known. `on` is the type that the
/// chosen overload takes first.
pub(super) fn of_call(checker: &Checker<'_>, name: &str, on: &str, arguments: &[Term]) -> (u64, Option<u64>) {
    let size = |index: usize| arguments.get(index).map_or(0, Term::size_or_most);
    let entry_size = || arguments.first().and_then(|list| checker.size_of_entries(list)).unwrap_or(u64::MAX);
    let matching = || reading(size(0).saturating_add(1)).saturating_mul(size(1).div_ceil(4));
    let is_text = matches!(on, "string" | "bytes");
    match name {
        "_&&_" | "_||_" => (0, None),
        "dyn" => (1, arguments.first().and_then(|argument| argument.size)),
        "_==_"
            if arguments
                .iter()
                .all(|it| matches!(it.of.name(), "ip" | "cidr" | "quantity" | "semver" | "url" | "format")) =>
        {
            (1, None)
        }
        "_==_" | "_!=_" => (reading(size(0).min(size(1))), None),
        "_<_" | "_<=_" | "_>_" | "_>=_" if is_text => (reading(size(0).min(size(1))), None),
        "_+_" if is_text || on == "list" => {
            let sum = size(0).saturating_add(size(1));
            (if is_text { reading(sum) } else { 1 }, Some(sum))
        }
        "@in" if arguments.last().is_some_and(|it| it.of.name() != "map") => (size(1), None),
        "bytes" if on == "string" => (reading(size(0)), Some(size(0).saturating_mul(4))),
        "string" if on == "bytes" => (reading(size(0)), Some(size(0))),
        "strings.quote" => (reading(size(0)), Some(size(0).saturating_mul(2).saturating_add(2))),
        ".startsWith" | ".endsWith" => (reading(size(1)), None),
        ".contains" => (reading(size(0)).saturating_mul(reading(size(1))), None),
        ".matches" => (matching(), None),
        ".find" | ".findAll" => (matching(), Some(size(0))),
        ".isSorted" | ".sum" | ".min" | ".max" | ".indexOf" | ".lastIndexOf" if on == "list" => {
            let of_text =
                arguments.first().is_some_and(|list| matches!(list.of.parameter(0).name(), "string" | "bytes"));
            (size(0).saturating_mul(if of_text { reading(entry_size()).saturating_add(1) } else { 1 }), None)
        }
        "url" | ".lowerAscii" | ".upperAscii" | ".substring" | ".trim" => (reading(size(0)), Some(size(0))),
        ".format" | ".indexOf" | ".lastIndexOf" | "ip" | "isIP" | "cidr" | "isCIDR" | "quantity" | "isQuantity"
        | "semver" | "isSemver" => (reading(size(0)), None),
        "ip.isCanonical" => (reading(size(0).saturating_mul(2)), None),
        ".split" => {
            let most = arguments.get(2).and_then(|limit| limit.literal).unwrap_or(size(0));
            (reading(size(0).saturating_mul(2)), Some(most))
        }
        ".replace" => {
            let shortest_match = arguments.get(1).and_then(|from| from.literal).unwrap_or(0);
            let result = match shortest_match {
                0 => size(0).saturating_add(1).saturating_mul(size(2)).saturating_add(size(0)),
                _ if size(2) <= shortest_match => size(0),
                _ => size(0).div_ceil(shortest_match).saturating_mul(size(2)),
            };
            (reading(size(0).saturating_mul(2)), Some(result))
        }
        ".join" => {
            let separators = size(0).saturating_sub(1).saturating_mul(size(1));
            let result = size(0).saturating_mul(entry_size()).saturating_add(separators);
            (reading(result), Some(result))
        }
        ".containsIP" | ".containsCIDR" => {
            let parsing =
                if arguments.last().is_some_and(|it| it.of.name() == "string") { reading(size(1)) } else { 0 };
            (parsing.saturating_add(if name == ".containsIP" { 4 } else { 7 }), None)
        }
        ".validate" => (reading(size(1)).saturating_mul(32), None),
        "sets.contains" | "sets.intersects" | "sets.equivalent" => {
            let passes = if name == "sets.equivalent" { 2 } else { 1 };
            (size(0).saturating_mul(size(1)).saturating_mul(passes).saturating_add(1), None)
        }
        _ => (1, None),
    }
}
