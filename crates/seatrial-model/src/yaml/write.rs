//! Writes YAML.

use super::syntax::LONGEST_KEY;
use crate::value::{Text, Value};

/// Block-style YAML that reads back as the same value.
pub fn write(value: &Value) -> String {
    let nested = |value: &Value| write(value).trim_end_matches('\n').replace('\n', "\n  ");
    match value {
        Value::Map(map) if !map.is_empty() => {
            let entry = |(key, value): (&Text, &Value)| {
                let is_block = !value.items().is_empty() || value.entries().next().is_some();
                let key = nested(&key.as_str().into());
                let key = if key.len() < LONGEST_KEY { key } else { format!("? {key}\n") };
                format!("{key}:{}{}\n", if is_block { "\n  " } else { " " }, nested(value))
            };
            map.iter().map(entry).collect()
        }
        Value::List(items) if !items.is_empty() => items.iter().map(|item| format!("- {}\n", nested(item))).collect(),
        Value::Str(text) if is_plain(text) => format!("{text}\n"),
        _ => value.to_json().chars().map(escaped).chain(["\n".into()]).collect(),
    }
}

fn is_plain(text: &str) -> bool {
    !text.contains(['\n', '\u{2028}', '\u{2029}', ',', ':'])
        && text != "<<"
        && super::parse(text).is_ok_and(|read| read.as_str() == Some(text))
}

/// JSON leaves these as they are, and YAML refuses them or takes them for line breaks.
fn escaped(letter: char) -> String {
    match letter {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_line_breaks_and_spaces_and_long_keys_read_back() {
        for text in ["a\u{2028}b", "a\u{2029}b", "a\u{85}b", "a\u{a0}", &"a".repeat(LONGEST_KEY + 1)] {
            let value = Value::from(vec![Value::from_iter([(text, Value::from(text))])]);
            assert_eq!(crate::yaml::parse(&write(&value)), Ok(value));
        }
    }
}
