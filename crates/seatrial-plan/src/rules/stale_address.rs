use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::{FxHashMap, FxHashSet};
use seatrial_model::compare::by_keys;
use seatrial_model::{ObjectId, Path, Trail, Value};

use super::{Check, Rule};
use crate::change::{Action, Change};
use crate::forecast::Forecast;
use crate::words::{listed, verb};
use crate::{Finding, Outcome, Severity, references, secrets};

pub(crate) const RULE: Rule = Rule {
    name: "stale-address",
    summary: "A Service gives up a port that an address in some configuration still names",
    explanation: "\
Clients find a Service by text such as `http://web:8080` or `db.shop.svc:5432`, in an env var, an argument, a ConfigMap,
a Secret or a custom resource. When the Service's port number changes, nothing updates them. An `http://` or `https://`
address with no port means 80 or 443. A headless Service is not judged, since its clients connect to the pods' own ports.

Change the addresses in the same update, or have the Service offer both ports until its clients have moved.",
    check: Check::All(check),
};

/// An object, its field, and the port that the text there names.
type Mention<'a> = (&'a ObjectId, Path, i64);

fn check(forecast: &Forecast<'_>) -> Vec<Finding> {
    let is_proxied = |change: &&Change<'_>| {
        let spec = &change.after["spec"];
        change.id.is("", "Service")
            && change.action == Action::Update
            && spec["clusterIP"].text() != "None"
            && spec["type"].text() != "ExternalName"
    };
    let mut closed = FxHashMap::default();
    for Change { id, before, after, .. } in forecast.changes.iter().filter(is_proxied) {
        let open: FxHashSet<_> = ports(after).collect();
        closed.extend(
            ports(before).filter(|port| !open.contains(port)).map(|port| ((&*id.namespace, &*id.name, port), id)),
        );
    }
    if closed.is_empty() {
        return Vec::new();
    }
    let mut mentions: BTreeMap<&ObjectId, Vec<Mention<'_>>> = BTreeMap::new();
    let objects = forecast.after.objects().filter(|(id, it)| !id.is_crd() && references::is_wanted(forecast, id, it));
    for (id, object) in objects {
        let mut read = |text: &str, at: &Trail<'_>| {
            let decoded = secrets::is_secret(id).then(|| BASE64_STANDARD.decode(text).unwrap_or_default());
            let text = decoded.as_deref().map_or(text.into(), String::from_utf8_lossy);
            for address @ (.., port) in addresses(&text, &id.namespace) {
                if let Some(service) = closed.get(&address).copied() {
                    mentions.entry(service).or_default().push((id, at.path(), port));
                }
            }
        };
        ["spec", "data"].iter().for_each(|part| each_text(&object[*part], &Trail::Root.field(part), &mut read));
    }
    mentions.iter().filter_map(|(service, mentions)| describe(forecast, service, mentions)).collect()
}

fn ports(service: &Value) -> impl Iterator<Item = i64> {
    service["spec"]["ports"].items().iter().filter_map(|port| port["port"].as_int())
}

fn describe(forecast: &Forecast<'_>, service: &ObjectId, mentions: &[Mention<'_>]) -> Option<Finding> {
    let open = ports(forecast.after.get(service)?);
    let (id, path, _) = mentions.first()?;
    let path = forecast.change(id).map_or_else(|| path.clone(), |change| by_keys(path, &change.after, &change.schema));
    let users = || mentions.iter().map(|(id, ..)| *id);
    let closed = listed(mentions.iter().map(|(.., port)| port));
    let message = format!(
        "{} still {} port {closed}, which {service} will not have",
        listed(users()),
        verb(users(), "names", "name")
    );
    let finding = Finding::new(Severity::Warning, Outcome::Breaks, message).at_object(forecast, id, path);
    let why = format!("Afterwards the Service has {}. Connections to the old address will fail.", listed(open));
    let fix = "Change the address too, or keep the old port beside the new one.";
    Some(finding.also_about(users()).label("holds the old address").why(why).fix(fix))
}

fn each_text(value: &Value, at: &Trail<'_>, read: &mut dyn FnMut(&str, &Trail<'_>)) {
    value.as_str().into_iter().for_each(|text| read(text, at));
    // `web:80` is also the name and tag of an image.
    for (name, entry) in value.entries().filter(|(name, _)| *name != "image") {
        each_text(entry, &at.field(name), read);
    }
    value.items().iter().enumerate().for_each(|(index, item)| each_text(item, &at.index(index), read));
}

/// The namespace, Service and port of each address in a text. A bare name is in `home`.
fn addresses<'a>(text: &'a str, home: &'a str) -> impl Iterator<Item = (&'a str, &'a str, i64)> {
    let is_in_host = |letter: char| letter.is_alphanumeric() || "-._".contains(letter);
    let mut start = 0;
    text.split_inclusive(move |letter| !is_in_host(letter)).filter_map(move |piece| {
        let host = piece.trim_end_matches(|letter| !is_in_host(letter));
        let (before, rest) = (&text[..start], &text[start + host.len()..]);
        start += piece.len();
        let port = match rest.strip_prefix(':') {
            _ if host.is_empty() || before.ends_with('/') && !before.ends_with("//") => return None,
            Some(port) => port.split(|letter| !is_in_host(letter)).next()?.trim_end_matches('.').parse().ok()?,
            None if before.ends_with("http://") => 80,
            None => before.ends_with("https://").then_some(443)?,
        };
        let mut labels = host.split('.');
        let (name, namespace) = (labels.next()?, labels.next().unwrap_or(home));
        labels.next().is_none_or(|label| label == "svc").then_some((namespace, name, port))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ports_of_web(text: &str, home: &str) -> Vec<i64> {
        addresses(text, home)
            .filter(|(namespace, name, _)| (*namespace, *name) == ("shop", "web"))
            .map(|it| it.2)
            .collect()
    }

    #[test]
    fn an_address_is_told_from_text_that_looks_like_one() {
        let named = "web:1,u:p@web.shop:2/x → --to=web.shop.svc.cluster.local:3 http://web/ https://web";
        assert_eq!(ports_of_web(named, "shop"), [1, 2, 3, 80, 443]);
        assert_eq!(ports_of_web("web:1 web.shop.svc:2", "other"), [2]);
        let others =
            "my-web:1 web-0:1 web.other:1 web.shop.com:1 acme/web:1 web:1.2 web: 1 web:http a.web:1 http://web:$PORT";
        assert_eq!(ports_of_web(others, "shop"), [0; 0]);
    }
}
