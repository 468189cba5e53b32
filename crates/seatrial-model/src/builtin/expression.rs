//! CEL in admission policies, webhooks and device selectors.

use crate::cel::{CompileError, Expression};

const VARIABLES: &str = "object oldObject request params namespaceObject variables authorizer device";
/// The first words of qualified type names, such as `net.IP`.
const PACKAGES: &str = "google net kubernetes";

/// What is surely wrong with an expression, whatever the types of its variables.
pub(super) fn fault(source: &str) -> Option<String> {
    // These bring functions that only a server has.
    if source.contains("authorizer") || source.contains("cel.bind") {
        return None;
    }
    match Expression::compile(source) {
        Ok(expression) => {
            let is_known = |name: &&str| VARIABLES.split(' ').chain(PACKAGES.split(' ')).any(|it| it == *name);
            expression
                .free_names()
                .into_iter()
                .find(|name| !is_known(name))
                .map(|name| format!("there is no variable `{name}`"))
        }
        Err(CompileError::Invalid(reason)) => Some(reason),
        Err(CompileError::TooLarge) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_server_knows_is_a_fault() {
        for sound in [
            "object.spec.containers.all(c, c.image.startsWith(params.data.registry))",
            "authorizer.group('').resource('pods').check('create').allowed()",
            "cel.bind(gpu, device.attributes['gpu.example.com'], gpu.model == 'a')",
            "device.capacity['gpu.example.com'].memory.compareTo(quantity('1Gi')) >= 0",
            "sets.contains(request.userInfo.groups, ['a']) && type(object.spec.port) == int",
        ] {
            assert_eq!(fault(sound), None, "{sound}");
        }
        for (call, body) in [
            ("all(k, v, BODY)", "k != v"),
            ("exists(k, v, BODY)", "k != v"),
            ("exists_one(k, v, BODY)", "k != v"),
            ("existsOne(k, v, BODY)", "k != v"),
            ("existsOne(k, BODY)", "k != 1"),
            ("transformList(k, v, BODY)", "k + v"),
            ("transformMap(k, v, k != v, BODY)", "v"),
            ("transformMapEntry(k, v, BODY)", "{v: k}"),
            ("optMap(k, BODY)", "k + 1"),
            ("optFlatMap(k, BODY)", "k.?a"),
            ("sortBy(k, BODY)", "k.name"),
        ] {
            let sound = format!("object.{}", call.replace("BODY", body));
            assert_eq!(fault(&sound), None, "{sound}");
            assert_eq!(fault(&sound.replace("object", "k")).as_deref(), Some("there is no variable `k`"), "{sound}");
            assert!(fault(&format!("object.{}", call.replace("BODY", "stray"))).is_some(), "{call}");
        }
        assert_eq!(fault("self.spec.replicas < 5").as_deref(), Some("there is no variable `self`"));
    }
}
