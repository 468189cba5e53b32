//! Keeps Secret values out of a plan.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use seatrial_model::{ObjectId, Path, Value};

use crate::PlannedObject;

/// What stands in for a Secret value.
pub const HIDDEN: &str = "(hidden)";

/// Also one under a mistyped group, such as `core/v1`. A CRD's group has a dot.
pub fn is_secret(id: &ObjectId) -> bool {
    id.kind.eq_ignore_ascii_case("Secret") && !id.group.contains('.')
}

/// Whether a field of a Secret may hold its values. Annotations may: kubectl and other tools copy the manifest there.
pub(crate) fn is_sensitive(path: &Path) -> bool {
    let is_plain = ["apiVersion", "kind", "type", "immutable", "metadata"].iter().any(|field| path.is_under(field));
    !is_plain || path.is_under("metadata.annotations") && !path.last_field().contains("helm.sh/")
}

pub(crate) fn hide(secret: &mut PlannedObject) {
    secret.result = hidden(&secret.result, &Path::default());
    for edit in &mut secret.edits {
        (edit.left, edit.right) = (hidden(&edit.left, &edit.path), hidden(&edit.right, &edit.path));
    }
}

/// The part of a Secret at `path`, with its keys and without its values.
pub(crate) fn hidden(value: &Value, path: &Path) -> Value {
    match value {
        Value::Map(map) => map.iter().map(|(key, entry)| (key.clone(), hidden(entry, &path.field(key)))).collect(),
        _ if !value.is_null() && is_sensitive(path) => HIDDEN.into(),
        _ => value.clone(),
    }
}

/// Takes Secret values out of what a server or an applier says, which may quote its request.
pub struct Scrubber {
    /// The longest first, so that no value is left half replaced.
    spellings: Vec<String>,
}

impl Scrubber {
    /// Knows the values of the Secrets among these objects.
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Scrubber {
        let mut spellings = Vec::new();
        for secret in objects.into_iter().filter(|object| object["kind"].text() == "Secret") {
            for (_, value) in secret["data"].entries().chain(secret["stringData"].entries()) {
                let written = value.as_str().map_or_else(|| value.to_json(), String::from);
                let decoded = BASE64_STANDARD.decode(&written).ok().and_then(|bytes| String::from_utf8(bytes).ok());
                spellings.push(BASE64_STANDARD.encode(&written));
                spellings.extend(decoded.iter().chain([&written]).flat_map(|text| text.lines()).map(String::from));
            }
        }
        spellings.retain(|spelling| !spelling.trim().is_empty());
        spellings.sort_unstable_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        Scrubber { spellings }
    }

    pub fn scrub(&self, text: &str) -> String {
        if self.spellings.is_empty() {
            return text.into();
        }
        // A quoted request holds values in escapes of every depth, so it goes whole.
        let without_requests = text.lines().map(|line| {
            let start = ["{\"", "{\\", "map["].iter().filter_map(|opening| line.find(opening)).min();
            let end = line.rfind(['}', ']']).filter(|end| Some(*end) > start).map_or(line.len(), |end| end + 1);
            start.map_or_else(|| line.into(), |start| format!("{}{HIDDEN}{}", &line[..start], &line[end..]))
        });
        let text = without_requests.collect::<Vec<_>>().join("\n");
        // A value of a letter or two would take the whole message with it.
        let hide = |text: String, spelling: &String| match spelling.len() {
            ..4 => text.replace(&format!("\"{spelling}\""), HIDDEN),
            _ => text.replace(spelling, HIDDEN),
        };
        self.spellings.iter().fold(text, hide)
    }
}

/// A stored object that is safe to write to a file: of a Secret, the keys without their values.
pub fn without_secret_values(stored: &Value) -> Value {
    if is_secret(&ObjectId::of(stored)) { hidden(stored, &Path::default()) } else { stored.clone() }
}
