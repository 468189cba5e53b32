//! Keeps Secret values out of a plan.

use seatrial_model::{ObjectId, Path, Step, Value};

use super::PlannedObject;

/// What stands in for a Secret value.
pub const HIDDEN: &str = "(hidden)";

/// Also one under a mistyped group, such as `core/v1`. A CRD's group has a dot.
pub fn is_secret(id: &ObjectId) -> bool {
    is_secret_kind(&id.kind) && !id.group.contains('.')
}

/// However it is capitalised.
pub fn is_secret_kind(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("Secret")
}

/// Whether a field of a Secret holds none of its values, at any depth.
pub fn is_free_of_secret_values(path: &Path) -> bool {
    !is_sensitive(path) && !Path::of("metadata.annotations").starts_with(path)
}

/// Whether a field of a Secret may hold its values. Annotations may: kubectl and other tools copy the manifest there.
/// So may what a slip of indentation has put under `metadata` or among the labels.
pub(crate) fn is_sensitive(path: &Path) -> bool {
    const METADATA: &str = "name namespace generateName uid resourceVersion generation selfLink creationTimestamp \
                            deletionTimestamp deletionGracePeriodSeconds finalizers ownerReferences managedFields";
    let names = Vec::from_iter(path.0.iter().map_while(|it| if let Step::Field(it) = it { Some(&**it) } else { None }));
    match names[..] {
        ["apiVersion" | "kind" | "type" | "immutable" | "metadata"] | ["metadata", "labels"] => false,
        ["metadata", "labels", key] => is_credential(key),
        ["metadata", "annotations", key] => !key.contains("helm.sh/"),
        ["metadata", field, ..] => !METADATA.split(' ').any(|known| known == field),
        _ => true,
    }
}

/// Whether a key is named like a credential: `DB_PASSWORD`, `apiKey` or `tls.key`, and not `SECRET_DOMAIN`.
pub(super) fn is_credential(key: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "pass",
        "password",
        "passwd",
        "passphrase",
        "pwd",
        "secret",
        "token",
        "key",
        "key_base",
        "salt",
        "credential",
        "credentials",
    ];
    let key = key.strip_suffix(".txt").unwrap_or(key);
    let ends_with = |ending: &&str| {
        let start = key.len().checked_sub(ending.len());
        start.and_then(|start| key.get(start..)).is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    // A key with a prefix is some tool's mark.
    !key.contains('/') && ENDINGS.iter().any(ends_with)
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

/// A stored object that is safe to write to a file: of a Secret, the keys without their values.
pub fn without_secret_values(stored: &Value) -> Value {
    if is_secret(&ObjectId::of(stored)) { hidden(stored, &Path::default()) } else { stored.clone() }
}
