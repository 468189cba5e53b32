//! Finds the passwords inside a Secret's value: a file of settings, JSON, or a connection string.

use seatrial_model::Value;

use super::secrets::is_credential;
use super::spellings;

const SEPARATORS: [char; 3] = [':', '=', '>'];

pub(super) fn within(value: &str) -> Vec<String> {
    let mut found = Vec::from_iter(spellings::logins(value).map(String::from));
    // Only a parser undoes escapes, and keeps a comma inside a string.
    if value.trim_start().starts_with(['{', '[']) {
        Value::from_json(value).iter().for_each(|tree| in_tree(tree, &mut found));
    }
    found.extend(value.lines().flat_map(by_position).map(String::from));
    for part in value.split(['\n', ',', ';', '&']) {
        for (number, (at, _)) in part.match_indices(SEPARATORS).enumerate() {
            let before = part[..at].trim_end_matches([' ', '"', '\'']);
            let key = before.rsplit([' ', '"', '\'', '<', '{', '?', ':', '=']).next().unwrap_or_default();
            let rest = part[at + 1..].trim();
            if is_credential(key) {
                found.push(first_word(rest).into());
                // A line that holds one setting may have spaces in it.
                found.extend((number == 0).then(|| rest.trim_matches([' ', '"', '\'', '{', '}']).into()));
            } else if key.ends_with("auth") {
                found.extend(of_login(first_word(rest)));
            }
        }
    }
    found
}

/// Those that no `:` or `=` ties to a key: in `.netrc`, `redis.conf` and `.pgpass`, a header, and a DSN of Go's MySQL driver.
fn by_position(line: &str) -> impl Iterator<Item = &str> {
    const OPENERS: [&str; 3] = ["requirepass", "masterauth", "Bearer"];
    let line = Some(line.trim()).filter(|it| !it.starts_with('#')).unwrap_or_default();
    let pairs = line.split_whitespace().zip(line.split_whitespace().skip(1));
    // Elsewhere, `password` may be a word of a sentence.
    let is_netrc = ["machine ", "default ", "login ", "password "].iter().any(|it| line.starts_with(it));
    let spaced = pairs.filter(move |(key, _)| {
        is_netrc && *key == "password" || OPENERS.contains(&key.trim_start_matches(['"', '\'']))
    });
    let is_port = |it: &str| it == "*" || it.parse::<u16>().is_ok();
    let of_postgres = line.splitn(5, ':').nth(4).filter(|_| line.split(':').nth(1).is_some_and(is_port));
    let login = ["@tcp(", "@unix("].iter().find_map(|it| line.rsplit_once(it)?.0.rsplit([' ', '"']).next());
    let of_mysql = login.and_then(|it| Some(it.split_once(':')?.1));
    spaced.map(|(_, word)| word.trim_matches(['"', '\'', ','])).chain(of_postgres).chain(of_mysql)
}

fn in_tree(tree: &Value, found: &mut Vec<String>) {
    let named = tree.entries().filter(|(key, _)| is_credential(key));
    found.extend(named.filter_map(|(_, value)| value.as_str()).map(String::from));
    tree.entries().map(|(_, inner)| inner).chain(tree.items()).for_each(|inner| in_tree(inner, found));
}

/// What is quoted, or else what stands before a space. A nested setting is no word.
fn first_word(text: &str) -> &str {
    let word = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split(quote).next(),
        Some('{' | '[') => None,
        _ => text.split([' ', '\t', '<', '"']).next().map(|word| word.trim_end_matches('}')),
    };
    word.unwrap_or_default()
}

/// Docker and npm keep `user:password` in base64.
fn of_login(encoded: &str) -> Option<String> {
    let login = String::from_utf8(spellings::decoded(encoded)?).ok()?;
    Some(login.split_once(':')?.1.into())
}
