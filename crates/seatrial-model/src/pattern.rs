//! Regular expressions in Go's dialect, which schemas and CEL rules are written in.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

/// Why a pattern cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BadPattern {
    /// Go refuses it too.
    Invalid(String),
    TooLarge,
}

/// Compiles a pattern, once for the life of the process.
pub(crate) fn compile(pattern: &str) -> Result<Arc<Regex>, BadPattern> {
    type Compiled = Result<Arc<Regex>, BadPattern>;
    static CACHE: LazyLock<Mutex<FxHashMap<String, Compiled>>> = LazyLock::new(Mutex::default);
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = cache().get(pattern) {
        return known.clone();
    }
    let compiled = translate(pattern).map_err(BadPattern::Invalid).and_then(|translated| {
        check(pattern).map_err(BadPattern::Invalid)?;
        Regex::new(&translated).map(Arc::new).map_err(|_| BadPattern::TooLarge)
    });
    cache().insert(pattern.into(), compiled.clone());
    compiled
}

/// Whether Go accepts a pattern. Far cheaper than compiling it.
pub(crate) fn check(pattern: &str) -> Result<(), String> {
    match regex_syntax::ast::parse::ParserBuilder::new().octal(true).build().parse(&translate(pattern)?) {
        Ok(_) => Ok(()),
        Err(error) => Err(error.kind().to_string()),
    }
}

/// Respells a pattern for the `regex` crate, whose `\d` is not ASCII and which gives meaning to more punctuation.
fn translate(pattern: &str) -> Result<String, String> {
    let mut out = String::new();
    let mut rest = pattern;
    let mut repeated = false;
    while let Some(next) = rest.chars().next() {
        let repeat = repetition(rest)?;
        if repeat > 0 {
            if repeated {
                return Err("a repetition is repeated".into());
            }
            let (operator, after) = rest.split_at(repeat + usize::from(rest[repeat..].starts_with('?')));
            out.push_str(operator);
            rest = after;
        } else if let Some(quoted) = rest.strip_prefix(r"\Q") {
            let (literal, after) = quoted.split_once(r"\E").unwrap_or((quoted, ""));
            out.push_str(&regex::escape(literal));
            rest = after;
        } else if next == '[' {
            rest = class(&rest[1..], &mut out)?;
        } else if next == '{' {
            out.push_str(r"\{");
            rest = &rest[1..];
        } else {
            let (atom, after) = atom(rest)?;
            out.push_str(&atom);
            rest = after;
        }
        repeated = repeat > 0;
    }
    Ok(out)
}

/// The length of the repetition operator that `text` starts with, or 0.
fn repetition(text: &str) -> Result<usize, String> {
    if text.starts_with(['*', '+', '?']) {
        return Ok(1);
    }
    let Some((counts, _)) = text.strip_prefix('{').and_then(|text| text.split_once('}')) else { return Ok(0) };
    let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
    if least.is_empty() || !least.bytes().chain(most.bytes()).all(|byte| byte.is_ascii_digit()) {
        return Ok(0);
    }
    if [least, most].iter().any(|count| !count.is_empty() && !count.parse::<u16>().is_ok_and(|count| count <= 1000)) {
        return Err("a repeat count is over 1000".into());
    }
    Ok(counts.len() + 2)
}

/// Copies a character class, from after its `[`, and returns what follows it.
fn class<'a>(text: &'a str, out: &mut String) -> Result<&'a str, String> {
    let mut rest = text.strip_prefix('^').unwrap_or(text);
    out.push_str(if rest.len() < text.len() { "[^" } else { "[" });
    let member = |text: &'a str| match atom(text)? {
        (plain, after) if !text.starts_with('\\') => Ok::<_, String>((regex::escape(&plain), after)),
        escaped => Ok(escaped),
    };
    loop {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|named| named.split_once(":]")) {
            out.push_str(&format!("[:{name}:]"));
            rest = after;
        } else {
            let (low, after) = member(rest)?;
            out.push_str(&low);
            rest = after;
            let is_one_character = !low.starts_with('[') && !low.starts_with(r"\p") && !low.starts_with(r"\P");
            if let Some(end) = rest.strip_prefix('-').filter(|end| is_one_character && !end.starts_with(']')) {
                let (high, after) = member(end)?;
                out.push_str(&format!("-{high}"));
                rest = after;
            }
        }
        if let Some(after) = rest.strip_prefix(']') {
            out.push(']');
            return Ok(after);
        }
    }
}

/// One character or escape, and what follows it.
fn atom(text: &str) -> Result<(String, &str), String> {
    let mut chars = text.chars();
    let first = chars.next().ok_or("a `[` is not closed")?;
    if first != '\\' {
        return Ok((first.into(), chars.as_str()));
    }
    let escaped = chars.next().ok_or("it ends in a backslash")?;
    let rest = chars.as_str();
    let spelled = match escaped {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'W' => "[^0-9A-Za-z_]".into(),
        's' => r"[\t\n\f\r ]".into(),
        'S' => r"[^\t\n\f\r ]".into(),
        'b' | 'B' => format!(r"(?-u:\{escaped})"),
        'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'A' | 'z' => format!(r"\{escaped}"),
        'x' | 'p' | 'P' => {
            let braced = rest.starts_with('{').then(|| rest.find('}')).flatten().map(|end| end + 1);
            let length = braced.unwrap_or(if escaped == 'x' { 2 } else { 1 });
            let (argument, after) = rest.split_at_checked(length).ok_or("an escape is cut short")?;
            return Ok((format!(r"\{escaped}{argument}"), after));
        }
        '0'..='7' if escaped == '0' || rest.starts_with(|next: char| next.is_digit(8)) => {
            let (digits, after) = text[1..].split_at(text[1..].chars().take(3).take_while(|c| c.is_digit(8)).count());
            return Ok((format!(r"\x{{{:x}}}", u32::from_str_radix(digits, 8).unwrap_or(0)), after));
        }
        _ if escaped.is_ascii() && !escaped.is_ascii_alphanumeric() => format!(r"\x{:02x}", escaped as u8),
        _ => return Err(format!("Go has no escape `\\{escaped}`")),
    };
    Ok((spelled, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_mean_in_go() {
        let cases = [
            (r"^\d+$", "٣", false),
            (r"^[\w-.]+$", "a-b.c", true),
            (r"^{{.*}}$", "{{ x }}", true),
            (r"^[a&&b[]+$", "a&[", true),
            (r"^[]a]+$", "]a", true),
            (r"^\<\_\/\>$", "<_/>", true),
            (r"^\Qa.b\E$", "axb", false),
            (r"(?i)^(?:ab){2,}?$", "ABab", true),
            (r"^[[:alpha:]\x41-\x43+--]+$", "z,", true),
        ];
        for (pattern, text, matches) in cases {
            assert_eq!(compile(pattern).unwrap().is_match(text), matches, "{pattern}");
        }
    }

    #[test]
    fn what_go_refuses_is_invalid() {
        for pattern in ["^(?!kube-)", r"(a)\1", "a{1,1001}", "a++", "[a", "(", r"\u0041", "\\", "[z-a]"] {
            assert!(matches!(compile(pattern), Err(BadPattern::Invalid(_))), "{pattern}");
        }
    }
}
