//! Finds the copies of Secret values in other objects, in findings and in source lines.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use seatrial_model::{Path, Step, Text, Value};

use super::secrets::{HIDDEN, is_credential};
use super::{holdings, passwords, spellings};
use crate::words;

/// A shorter value cannot be told from other text.
const SHORTEST: usize = 4;
const SHORTEST_PASSWORD: usize = 6;
/// From this length on, a value is no number or word that turns up by chance.
const DISTINCT: usize = 8;
/// A longer value is looked for piece by piece, which bounds the cost of a comparison.
const PIECE: usize = 256;
/// What every report may say. To hide it would only give it away.
const COMMON: [&str; 7] = ["secret", "password", "default", "enabled", "disabled", HIDDEN, "(unknown)"];
/// The kinds that name a chart or a repository by an address, which may hold a login.
const SOURCES: [&str; 7] =
    ["Application", "ApplicationSet", "AppProject", "Bucket", "GitRepository", "HelmRepository", "OCIRepository"];
/// How the fields end that name another object, or one of a few choices.
const NAMING: [&str; 9] =
    ["ClassName", "AccountName", "serviceName", "secretName", "claimName", "schedulerName", "Policy", "Mode", "Modes"];

/// The values of the Secrets that a plan has seen, as far as a copy of one can be told from other text.
#[derive(Clone, Default)]
pub struct Copies {
    spellings: BTreeMap<String, Spelling>,
    /// The first bytes of each, by which most places of a text are passed over.
    heads: FxHashSet<[u8; SHORTEST]>,
}

#[derive(Clone, Copy)]
struct Spelling {
    /// Whether it counts inside a longer word too.
    anywhere: bool,
    /// Whether it stood under a key such as `password`.
    is_credential: bool,
}

impl std::fmt::Debug for Copies {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(HIDDEN)
    }
}

impl Copies {
    /// Knows the values of the Secrets among these objects, but for those that the others' names, labels and images show.
    pub fn of<'a>(objects: impl Iterator<Item = &'a Value> + Clone) -> Copies {
        let (mut copies, mut seen, mut keys) = (Copies::default(), FxHashSet::default(), FxHashSet::default());
        for object in objects.clone() {
            holdings::each(object, &mut |key, value, is_encoded| {
                if seen.insert((is_credential(key), value.clone())) {
                    let written = words::plain(value);
                    let decoded = is_encoded.then(|| spellings::decoded(&written)).flatten();
                    // In base64, even a short or common value can be told from other text.
                    if decoded.is_some() && (written.contains('\n') || (DISTINCT..PIECE).contains(&written.len())) {
                        copies.insert(written.trim(), Spelling { anywhere: false, is_credential: is_credential(key) });
                    }
                    let plain = decoded.and_then(|bytes| String::from_utf8(bytes).ok());
                    copies.learn(plain.as_ref().unwrap_or(&written), is_credential(key));
                }
                keys.insert(Text::from(key));
            });
            if SOURCES.contains(&object["kind"].text()) {
                spellings::logins(&object["spec"].to_json()).for_each(|login| copies.add(login, true));
            }
        }
        // A gap in a name would give the value away, and leave the reader without the name.
        copies.spellings.retain(|text, _| !keys.contains(&**text));
        for object in objects.take(if copies.is_empty() { 0 } else { usize::MAX }) {
            for name in [&object["kind"], &object["metadata"]["name"], &object["metadata"]["namespace"]] {
                copies.spare(name.text(), |_, _| true);
            }
            if object["kind"].text() != "CustomResourceDefinition" {
                copies.spare_named("spec", &object["spec"]);
                copies.spare_named("labels", &object["metadata"]["labels"]);
            }
        }
        copies
    }

    /// Only those that stood under a key such as `password`, or that look drawn at random.
    pub(crate) fn credentials(mut self) -> Copies {
        self.spellings.retain(|text, spelling| spelling.is_credential || looks_drawn(text));
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// A value, and the parts of it that are secret by themselves: a file's passwords, and the lines of a key.
    fn learn(&mut self, value: &str, is_credential_itself: bool) {
        const KEY_LINE: usize = 40;
        self.add(value, is_credential_itself);
        passwords::within(value).iter().for_each(|password| self.add(password, true));
        for line in value.split(['\n', ',', ';', '&']).map(str::trim).filter(|line| line.len() >= KEY_LINE) {
            if line.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it)) {
                self.insert(line, Spelling { anywhere: true, is_credential: is_credential_itself });
            }
        }
    }

    fn add(&mut self, value: &str, is_credential: bool) {
        let bare = value.trim();
        let is_mixed = bare.contains(char::is_alphabetic) && bare.contains(|it: char| it.is_ascii_digit());
        let least = match is_credential {
            _ if is_mixed => SHORTEST,
            true => SHORTEST_PASSWORD,
            false => DISTINCT,
        };
        let is_placeholder = ["${", "{{", "$("].iter().any(|opening| bare.starts_with(opening));
        if bare.len() < least || is_placeholder || COMMON.contains(&bare) || !is_credential && is_measure(bare) {
            return;
        }
        let anywhere = match (is_credential, is_word(bare)) {
            (true, false) => bare.len() >= SHORTEST_PASSWORD,
            (false, true) => false,
            _ => bare.len() >= DISTINCT,
        };
        spellings::of(value).iter().for_each(|text| self.insert(text, Spelling { anywhere, is_credential }));
        for text in spellings::within_base64(bare).filter(|it| is_credential && (DISTINCT..PIECE).contains(&it.len())) {
            self.insert(&text, Spelling { anywhere: true, is_credential });
        }
    }

    fn insert(&mut self, text: &str, spelling: Spelling) {
        // The last piece overlaps the one before, so that it is no shorter.
        for start in (0..text.len()).step_by(PIECE).map(|start| start.min(text.len().saturating_sub(PIECE))) {
            let piece = &text[text.floor_char_boundary(start)..text.ceil_char_boundary(start + PIECE)];
            let Some(head) = piece.as_bytes().first_chunk() else { return };
            self.heads.insert(*head);
            let known = self.spellings.entry(piece.into()).or_insert(spelling);
            known.anywhere |= spelling.anywhere;
            known.is_credential |= spelling.is_credential;
        }
    }

    fn spare(&mut self, open: &str, may: impl Fn(&str, Spelling) -> bool) {
        let found = Vec::from_iter(self.matches(open).filter(|(range, it)| may(&open[range.clone()], *it)));
        for (range, _) in found {
            self.spellings.remove(&open[range]);
        }
    }

    /// Spares what the fields below `key` name in the open.
    fn spare_named(&mut self, key: &str, value: &Value) {
        match key {
            "image" => self.spare(value.text(), |text, spelling| !spelling.is_credential || is_word(text)),
            "labels" | "matchLabels" | "nodeSelector" | "selector" => value.entries().for_each(|(_, label)| {
                self.spare(label.text(), |text, spelling| !spelling.is_credential && is_word(text))
            }),
            _ if value.as_str().is_some() && NAMING.iter().any(|ending| key.ends_with(ending)) => {
                self.spare(value.text(), |text, spelling| !spelling.is_credential && text == value.text())
            }
            _ => {}
        }
        value.entries().for_each(|(key, inner)| self.spare_named(key, inner));
        value.items().iter().for_each(|inner| self.spare_named(key, inner));
    }

    /// The longest spelling that starts at each place.
    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, Spelling)> {
        let heads = text.as_bytes().windows(SHORTEST).enumerate();
        heads.filter(|(_, head)| head.first_chunk().is_some_and(|it| self.heads.contains(it))).filter_map(
            |(start, _)| {
                let mut rest = text.get(start..)?;
                loop {
                    // Of the spellings that `rest` starts with, the longest is the last in order.
                    let (known, spelling) =
                        self.spellings.range::<str, _>((Bound::Unbounded, Bound::Included(rest))).next_back()?;
                    let shared = known.bytes().zip(rest.bytes()).take_while(|(one, other)| one == other).count();
                    if shared == known.len() && (spelling.anywhere || stands_alone(text, start..start + shared)) {
                        return Some((start..start + shared, *spelling));
                    }
                    rest = rest
                        .get(..rest.floor_char_boundary(shared.min(known.len() - 1)))
                        .filter(|it| !it.is_empty())?;
                }
            },
        )
    }

    /// Where a text has copies, in order and apart. One that was cut short with an ellipsis counts too.
    pub fn within(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::from_iter(self.matches(text).map(|(range, _)| range));
        found.extend(text.match_indices('…').filter_map(|(end, _)| {
            let begins_one = |start: &usize| {
                let Some(part) = text.get(*start..end) else { return false };
                let mut later = self.spellings.range::<str, _>((Bound::Included(part), Bound::Unbounded));
                later.next().is_some_and(|(known, _)| known.starts_with(part))
            };
            Some((end.saturating_sub(PIECE)..=end.checked_sub(SHORTEST)?).find(begins_one)?..end)
        }));
        found.sort_by_key(|range| range.start);
        found.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches { last.end.max(next.end) } else { last.end };
            touches
        });
        found
    }

    /// A part of a text without the copies, which may reach beyond it.
    pub fn excerpt(&self, text: &str, part: Range<usize>) -> String {
        let from = text.floor_char_boundary(part.start.saturating_sub(PIECE));
        let around = text.get(from..text.ceil_char_boundary(part.end + PIECE)).unwrap_or_default();
        let (mut safe, mut copied) = (String::new(), part.start);
        for copy in self.within(around).into_iter().map(|it| from + it.start..from + it.end) {
            if copy.start < part.end && copy.end > copied && !part.is_empty() {
                safe.extend([text.get(copied..copy.start).unwrap_or_default(), HIDDEN]);
                copied = copy.end;
            }
        }
        safe + text.get(copied..part.end).unwrap_or_default()
    }

    /// `None` if it has no copy.
    fn changed_text(&self, text: &str) -> Option<String> {
        (!self.within(text).is_empty()).then(|| self.excerpt(text, 0..text.len()))
    }

    /// A plain word may well be the name of a field or a container, and stays.
    fn changed_key(&self, key: &str) -> Option<Text> {
        let is_telling = self.matches(key).any(|(range, _)| !is_word(&key[range]));
        is_telling.then(|| self.excerpt(key, 0..key.len()).into())
    }

    /// `None` if it has no copy, so that what has none stays shared.
    fn changed(&self, value: &Value) -> Option<Value> {
        let mut safe = None;
        match value {
            Value::Str(text) => return self.changed_text(text).map(Value::from),
            Value::Int(number) if number.unsigned_abs() >= 10_u64.pow(DISTINCT as u32 - 1) => {
                return self.spellings.contains_key(&number.to_string()).then(|| HIDDEN.into());
            }
            _ => {}
        }
        for (position, item) in value.items().iter().enumerate().filter_map(|(at, it)| Some((at, self.changed(it)?))) {
            safe.get_or_insert_with(|| value.clone()).items_mut()[position] = item;
        }
        for (key, entry) in value.entries() {
            let (new_key, new_entry) = (self.changed_key(key), self.changed(entry));
            if new_key.is_some() || new_entry.is_some() {
                let map = safe.get_or_insert_with(|| value.clone());
                map.remove(key);
                map.set(new_key.as_ref().unwrap_or(key), new_entry.unwrap_or_else(|| entry.clone()));
            }
        }
        safe
    }

    /// Hides the copies in a tree.
    pub fn hide(&self, value: &mut Value) {
        if let Some(safe) = Some(&*value).filter(|_| !self.is_empty()).and_then(|it| self.changed(it)) {
            *value = safe;
        }
    }

    pub(super) fn hide_in_text(&self, text: &mut String) {
        if let Some(safe) = self.changed_text(text) {
            *text = safe;
        }
    }

    pub(super) fn hide_in_path(&self, path: &mut Path) {
        for step in &mut path.0 {
            match step {
                Step::Field(name) => *name = self.changed_key(name).unwrap_or_else(|| name.clone()),
                Step::Key(keys) => keys.iter_mut().for_each(|(_, value)| {
                    *value = self.changed_key(value.text()).map_or_else(|| value.clone(), Value::from)
                }),
                Step::Index(_) => {}
            }
        }
    }
}

fn is_word(text: &str) -> bool {
    text.chars().all(char::is_alphabetic)
}

/// Whether a long run of letters and digits mixes them as no word with a number at its end does.
fn looks_drawn(text: &str) -> bool {
    text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|run| run.len() >= DISTINCT).any(|run| {
        let stem = run.trim_end_matches(|it: char| it.is_ascii_digit());
        let humps = stem.as_bytes().windows(2).filter(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        stem.contains(|it: char| it.is_ascii_digit()) || humps.count() > 2
    })
}

/// An amount, a time or a version, which other fields have by chance.
fn is_measure(text: &str) -> bool {
    const PATTERN: &str = r"^([0-9]{1,6}(\.[0-9]+)?([KMGTPE]i?B?|[kmg]b?|[mnu]?s|[hd])|([0-9]{1,3}[hms]){2,3}|v?[0-9]{1,4}(\.[0-9]{1,3}){1,2})$";
    static MEASURE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PATTERN).ok());
    let may_be = text.trim_start_matches('v').starts_with(|it: char| it.is_ascii_digit());
    may_be && MEASURE.as_ref().is_some_and(|measure| measure.is_match(text))
}

fn stands_alone(text: &str, part: Range<usize>) -> bool {
    let (before, after) = (&text[..part.start], &text[part.end..]);
    (!before.ends_with(char::is_alphanumeric) || before.ends_with(r"\n")) && !after.starts_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use seatrial_model::yaml;

    use super::*;

    fn without(values: &str, text: &str) -> String {
        let secret = format!("{{apiVersion: v1, kind: Secret, metadata: {{name: shop-db1}}, stringData: {values}}}");
        let pod = "{kind: Pod, spec: {priorityClassName: standard, containers: [{image: 'postgres:16'}]}}";
        let objects = [&*secret, pod].map(|it| yaml::parse(it).unwrap());
        Copies::of(objects.iter()).excerpt(text, 0..text.len())
    }

    #[test]
    fn a_copy_goes_in_any_spelling() {
        for (values, text, safe) in [
            ("{password: marlin7}", "mysql -pmarlin7", "mysql -p(hidden)"),
            ("{a: 'p@ss w/ord'}", "x://u:p%40ss+w%2Ford@h", "x://u:(hidden)@h"),
            (r#"{a: 'one"two<three'}"#, r#"{"a":"one\"two\u003cthree"}"#, r#"{"a":"(hidden)"}"#),
            ("{token: swordfish-4471}", "Basic Y2k6c3dvcmRmaXNoLTQ0NzE=", "Basic Y2k6(hidden)"),
            ("{token: swordfish-4471}", "Basic Y2lzOnN3b3JkZmlzaC00NDcx", "Basic Y2lzOnN3(hidden)"),
            ("{url: 'x://u:swordfish@h'}", "it is swordfish", "it is (hidden)"),
            (r#"{file: "user=a\npassword = swordfish\n"}"#, "swordfish user=a", "(hidden) user=a"),
            (r#"{a: '{"db":{"password":"sword,fish\u0021"}}'}"#, "it is sword,fish!", "it is (hidden)"),
            (r#"{a: '{"auths":{"r":{"auth":"Y2k6c3dvcmRmaXNo"}}}'}"#, "it is swordfish", "it is (hidden)"),
            ("{a: 'host=db password=swordfish user=operator'}", "swordfish operator", "(hidden) operator"),
            ("{a: '<a><password>swordfish</password></a>'}", "it is swordfish", "it is (hidden)"),
            ("{a: 'x://h/a?token=swordfish&ref=unstable'}", "swordfish unstable", "(hidden) unstable"),
            ("{a: 'app:swordfish@tcp(db:3306)/shop'}", "it is swordfish", "it is (hidden)"),
            ("{a: 'requirepass swordfish'}", "it is swordfish", "it is (hidden)"),
            ("{a: 'machine h login operator password swordfish'}", "swordfish operator", "(hidden) operator"),
            ("{a: 'db:5432:shop:operator:swordfish'}", "swordfish operator", "(hidden) operator"),
            ("{a: 'echo the password expired'}", "it has expired", "it has expired"),
            ("{a: 'Bearer swordfish'}", "it is swordfish", "it is (hidden)"),
            ("{password: 512Mi}", "it is 512Mi", "it is (hidden)"),
            ("{a: swordfish-4471}", "cut at swordfi…", "cut at (hidden)…"),
            (
                "{a: swordfish-44, b: swordfish-4471, c: 71-pîke-9}",
                "swordfish-4471-pîke-9 swordfish-447",
                "(hidden) (hidden)7",
            ),
        ] {
            assert_eq!(without(values, text), safe, "{values}");
        }
        let long = String::from_iter((0..400).map(|number| format!("é{number}")));
        assert_eq!(without(&format!("{{a: {long}}}"), &format!("<{long}>")), "<(hidden)>");
    }

    #[test]
    fn what_is_no_copy_stays() {
        let text = "web admin 5432 true shop-db1 postgres:16 preproduction password ${PASSWORD} \
                    10Gi 1h30m v1.2.3 standard";
        let values = "{a: web, b: admin, c: '5432', token: 'true', d: shop-db1, pass: postgres, e: production, \
                      password: password, key: '${PASSWORD}', f: 10Gi, g: 1h30m, h: v1.2.3, i: standard}";
        assert_eq!(without(values, text), text);
    }

    #[test]
    fn a_credential_is_told_by_its_key_or_by_its_looks() {
        let values = "{SECRET_KEY_BASE: swordfish, password.txt: barracuda, PAT: ghp_Pq7xw4k9, hook: 'https://h/T0A4B7C9D', \
                      license: qWxzRtpLkmVb, host: postgres16.example.com, user: orderService}";
        let secret = yaml::parse(&format!("{{apiVersion: v1, kind: Secret, stringData: {values}}}")).unwrap();
        let text =
            "swordfish barracuda ghp_Pq7xw4k9 https://h/T0A4B7C9D qWxzRtpLkmVb postgres16.example.com orderService";
        assert_eq!(
            Copies::of([&secret].into_iter()).credentials().excerpt(text, 0..text.len()),
            "(hidden) ".repeat(5) + "postgres16.example.com orderService"
        );
    }

    #[test]
    fn a_secret_is_known_wrapped_mistyped_or_embedded() {
        for object in [
            r#"{apiVersion: v1, kind: Secret, data: {a: "c3dvcmRm\naXNo\n"}}"#,
            "{apiVersion: v1, kind: Secrets, data: {a: c3dvcmRmaXNo}}",
            "{apiVersion: v1, kind: Template, objects: [{kind: Secret, data: {a: c3dvcmRmaXNo}}]}",
            "{apiVersion: a.io/v1, kind: A, spec: {b: [{kind: Secret, name: referred, stringData: {a: swordfish}}]}}",
            r#"{apiVersion: a.io/v1, kind: A, spec: {patch: "kind: Secret\nstringData: {a: swordfish}"}}"#,
        ] {
            let (copies, text) = (Copies::of([yaml::parse(object).unwrap()].iter()), "swordfish c3dvcmRmaXNo referred");
            assert_eq!(copies.excerpt(text, 0..text.len()), "(hidden) (hidden) referred", "{object}");
        }
    }
}
