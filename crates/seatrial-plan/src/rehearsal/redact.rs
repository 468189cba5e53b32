//! Hides Secret values where an operator has copied them: in its log, in refused requests, and in other objects.

use base64::prelude::{BASE64_STANDARD, Engine};
use seatrial_model::{ObjectId, Value};

use super::Observations;
use crate::change::Change;
use crate::{Finding, HIDDEN, Update, secrets};

/// Shorter text cannot be told from ordinary words and numbers.
const SHORTEST: usize = 4;
/// Text below this length is left alone if the inputs show it in the open too, as they do a user name.
const COMMON_WORD: usize = 8;

pub(crate) struct Redactor {
    /// Longest first.
    secrets: Vec<String>,
}

impl Redactor {
    pub(super) fn new(update: &Update, seen: &Observations) -> Redactor {
        if update.show_secrets {
            return Redactor { secrets: Vec::new() };
        }
        let given = update.old.iter().chain(&update.new).chain(&update.state).map(|manifest| &manifest.object);
        let (declared, open): (Vec<&Value>, Vec<&Value>) = given.partition(|it| secrets::is_secret(&ObjectId::of(it)));
        let open: String = open.iter().filter(|it| !ObjectId::of(it).is_crd()).map(|object| object.to_json()).collect();
        let values =
            |field| declared.iter().flat_map(move |secret| secret[field].entries()).map(|(_, value)| value.text());
        let stored = seen.fresh.iter().chain([&seen.update]).flat_map(|run| &run.secrets).map(String::as_str);
        let encoded = values("stringData")
            .map(|plain| BASE64_STANDARD.encode(plain))
            .chain(stored.chain(values("data")).map(String::from));
        let mut secrets: Vec<String> = encoded.flat_map(spellings).collect();
        secrets.retain(|secret| {
            secret.len() >= COMMON_WORD || (secret.len() >= SHORTEST && !open.contains(secret.as_str()))
        });
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        secrets.dedup();
        Redactor { secrets }
    }

    pub fn text(&self, text: &str) -> String {
        self.secrets.iter().fold(text.to_owned(), |text, secret| {
            if text.contains(secret.as_str()) { text.replace(secret, HIDDEN) } else { text }
        })
    }

    /// Values are hidden before a rule shortens them, which could leave half of one.
    pub(super) fn change(&self, change: &mut Change<'_>) {
        if secrets::is_secret(&change.id) {
            return;
        }
        let differences = change.edits.iter_mut().chain(&mut change.divergence);
        differences
            .flat_map(|it| [&mut it.left, &mut it.right])
            .chain([&mut change.after])
            .for_each(|value| self.value(value));
    }

    pub(super) fn finding(&self, finding: &mut Finding) {
        finding.why = self.text(&finding.why);
    }

    fn value(&self, value: &mut Value) {
        match value {
            Value::Str(text) => *text = self.text(text).into(),
            Value::Map(map) => map.iter_mut().for_each(|(_, entry)| self.value(entry)),
            _ => value.items_mut().iter_mut().for_each(|item| self.value(item)),
        }
    }
}

/// The ways in which a program prints a value: as stored, decoded, quoted, and line by line.
fn spellings(encoded: String) -> Vec<String> {
    let plain = String::from_utf8_lossy(&BASE64_STANDARD.decode(&encoded).unwrap_or_default()).into_owned();
    let quoted = Value::from(plain.as_str()).to_json().trim_matches('"').to_owned();
    let lines = plain.lines().map(str::trim).filter(|line| line.len() >= COMMON_WORD).map(String::from);
    lines.chain([plain.trim().to_owned(), quoted, encoded]).collect()
}
