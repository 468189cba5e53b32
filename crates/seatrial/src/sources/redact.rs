//! Keeps values out of the errors of Helm and Kustomize, which quote what they stumble on.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use seatrial_model::Value;
use seatrial_plan::HIDDEN;

/// A shorter value is hidden only as a whole word, or it would eat into paths and prose.
const DISTINCT: usize = 8;

/// Texts that may be a Secret's values.
#[derive(Default)]
pub struct Redactor(Vec<String>);

impl Redactor {
    pub fn add(&mut self, text: &str) {
        let escaped = Value::from(text).to_json();
        let forms = [BASE64_STANDARD.encode(text), escaped.trim_matches('"').into()];
        self.0.extend(text.lines().map(|line| line.trim().into()).chain(forms).filter(|form| form.len() > 2));
    }

    /// Every string and number in a tree.
    pub fn add_all(&mut self, value: &Value) {
        match value {
            Value::Str(text) => self.add(text),
            Value::Int(number) => self.add(&number.to_string()),
            _ => value.entries().map(|(_, entry)| entry).chain(value.items()).for_each(|inner| self.add_all(inner)),
        }
    }

    /// What stands under keys that are named like a credential.
    pub fn add_credentials(&mut self, value: &Value) {
        for (key, entry) in value.entries() {
            let key = key.to_lowercase();
            match ["pass", "secret", "token", "key", "credential"].iter().any(|word| key.contains(word)) {
                true => self.add_all(entry),
                false => self.add_credentials(entry),
            }
        }
        value.items().iter().for_each(|item| self.add_credentials(item));
    }

    pub fn add_secret(&mut self, secret: &Value) {
        self.add_all(&secret["stringData"]);
        for (_, encoded) in secret["data"].entries() {
            self.add(&String::from_utf8_lossy(&BASE64_STANDARD.decode(encoded.text()).unwrap_or_default()));
        }
    }

    pub fn apply(mut self, message: &str) -> String {
        self.0.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let safe = self.0.iter().fold(without_quotations(message), |message, value| hide(&message, value));
        if safe == message { safe } else { format!("{safe}\n--show-secrets prints what is hidden here.") }
    }
}

/// Cuts what parsers quote of their input, often in part, so that no list of values would match it.
fn without_quotations(message: &str) -> String {
    const OPENERS: [&str; 7] =
        ["!!str `", "!!int `", "invalid map key: ", "unknown anchor ", "map[", "invalid literal source ", "{\""];
    let cut = |line: &str| {
        let start = OPENERS.iter().filter_map(|opener| Some(line.find(opener)? + opener.len())).min();
        match start.map(|start| line.split_at(start)) {
            // A Go type, such as map[string]string, is no quotation.
            Some((kept, rest)) if kept.ends_with("map[") && !rest.contains(':') => line.into(),
            Some((kept, _)) => format!("{}{HIDDEN}", kept.trim_end_matches(['`', '{', '"'])),
            None => line.to_string(),
        }
    };
    message.lines().map(cut).collect::<Vec<_>>().join("\n")
}

fn hide(message: &str, value: &str) -> String {
    let (mut safe, mut copied) = (String::new(), 0);
    for (start, _) in message.match_indices(value) {
        let (before, after) = (&message[..start], &message[start + value.len()..]);
        let is_word = !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        let is_in_path = after.split(char::is_whitespace).next().is_some_and(|rest| rest.contains("/templates/"));
        if !is_in_path && (is_word || value.len() >= DISTINCT) {
            safe.extend([&message[copied..start], HIDDEN]);
            copied = start + value.len();
        }
    }
    safe + &message[copied..]
}
