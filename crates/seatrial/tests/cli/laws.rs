//! What holds for any input, tried on the recorded cases and on seeded mutations of them.
//!
//! `SEATRIAL_FUZZ_RUNS=200000 cargo test -p seatrial --test cli laws` makes a long run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use rayon::prelude::*;
use seatrial_lab::case::Case;
use seatrial_model::apply::{self, Applier, Manifest, Settings};
use seatrial_model::{Catalog, Cluster, Path, Value, object, yaml};
use seatrial_plan::{Action, Finding, Outcome, Severity, Update, plan};

use crate::support::repository;

fn files(name: &str) -> Vec<String> {
    let folders = Case::find(&repository().join("tests/cases"));
    // The shrunk cases are the server's quirks, such as an empty map that it takes for a change, and keep no law.
    let folders = folders.iter().filter(|folder| !folder.parent().unwrap().ends_with("generated"));
    let texts = folders.map(|folder| std::fs::read_to_string(folder.join(name)).unwrap());
    texts.filter(|text| text.len() < 20_000).collect()
}

fn manifests(text: &str, first_origin: usize) -> Vec<Manifest> {
    let objects = yaml::documents(text).into_iter().filter_map(|range| yaml::parse(&text[range]).ok());
    objects
        .filter(|object| object.has("metadata"))
        .zip(first_origin..)
        .map(|(object, origin)| Manifest::new(object, origin))
        .collect()
}

fn stored(cluster: &Cluster) -> Vec<Value> {
    cluster.objects().map(|(_, object)| object.clone()).collect()
}

/// Runs `trial` once for each seed, and names the first seed at which it panics.
fn fuzz(trial: impl Fn(&mut Rng) + Sync) {
    let runs: u64 = std::env::var("SEATRIAL_FUZZ_RUNS").map_or(1500, |runs| runs.parse().unwrap());
    let failed = (0..runs)
        .into_par_iter()
        .find_first(|seed| catch_unwind(AssertUnwindSafe(|| trial(&mut Rng::with_seed(*seed)))).is_err());
    assert_eq!(failed, None, "this seed panics");
}

#[test]
fn a_settled_object_stays_as_it_is() {
    files("new.yaml").par_iter().for_each(|text| {
        let manifests = manifests(text, 0);
        for applier in Applier::ALL {
            let (settings, mut cluster) = (Settings::new(*applier), Cluster::new(Catalog::newest()));
            // The second run settles what a patch treats otherwise than a creation does, such as a null.
            if apply::apply(&mut cluster, &[], &manifests, &settings).failed()
                || apply::apply(&mut cluster, &manifests, &manifests, &settings).failed()
            {
                continue;
            }
            let settled = stored(&cluster);
            assert!(!apply::apply(&mut cluster, &manifests, &manifests, &settings).failed());
            assert_eq!(stored(&cluster), settled, "{}\n{text}", applier.name());
        }
    });
}

#[test]
fn a_plan_from_a_version_to_itself_has_no_changes() {
    fn has_null(value: &Value) -> bool {
        value.is_null() || value.items().iter().any(has_null) || value.entries().any(|(_, entry)| has_null(entry))
    }
    files("old.yaml").par_iter().for_each(|text| {
        let (old, new) = (manifests(text, 0), manifests(text, 1000));
        for applier in Applier::ALL {
            let settings = Settings::new(*applier);
            let installs = !apply::apply(&mut Cluster::new(Catalog::newest()), &[], &old, &settings).failed();
            // Helm 3 really stores a null as a zero when it creates, and removes it when it patches.
            if !installs || *applier == Applier::Helm3 && old.iter().any(|manifest| has_null(&manifest.object)) {
                continue;
            }
            let plan = plan(Update::new(old.clone(), new.clone(), settings, Catalog::newest()));
            let harms = |outcome| {
                matches!(outcome, Outcome::Rejected | Outcome::Destroys | Outcome::Restarts | Outcome::Breaks)
            };
            assert!(plan.objects.iter().all(|object| object.action == Action::Unchanged), "{}\n{text}", applier.name());
            let alarm =
                plan.findings.iter().find(|finding| finding.severity == Severity::Error || harms(finding.outcome));
            assert!(alarm.is_none(), "{alarm:?}\n{text}");
        }
    });
}

const SYNTAX: [&str; 20] = [
    "\n",
    "  ",
    "- ",
    ": ",
    "---",
    "&a ",
    "*a",
    "<<: ",
    "|+\n",
    "[",
    "{",
    "}",
    "\"",
    "'",
    "? ",
    "!!binary ",
    "é",
    "\u{feff}",
    "\r",
    "\t",
];

fn overwrite(text: &mut String, pieces: &[&str], rng: &mut Rng) {
    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    let end = text.floor_char_boundary(start + rng.usize(..4) * rng.usize(..9));
    text.replace_range(start..end, rng.choice(pieces).unwrap());
}

#[test]
fn two_versions_read_together_are_as_each_alone() {
    const WORDS: [&str; 16] = ["", "x", "7", "0x", "e9", "no", "null", ".", "-", ":", "::", "/", "@", "=", "+", " #"];
    let texts = files("new.yaml");
    let documents: Vec<_> =
        texts.iter().flat_map(|text| yaml::documents(text).into_iter().map(|range| &text[range])).collect();
    fuzz(|rng| {
        let mut old = rng.choice(&documents).unwrap().to_string();
        (0..rng.usize(..3)).for_each(|_| overwrite(&mut old, &SYNTAX, rng));
        let mut new = old.clone();
        // The ends of lines and of flow entries, since that is where values are.
        let ends: Vec<_> = old.match_indices(['\n', ',', '}', ']', '"', '\'']).map(|(at, _)| at).collect();
        for end in rng.choose_multiple(ends, 2) {
            let end = new.floor_char_boundary(end);
            let pieces = if rng.u8(..8) == 0 { &SYNTAX[..] } else { &WORDS };
            new.replace_range(
                new.floor_char_boundary(end.saturating_sub(rng.usize(..3)))..end,
                rng.choice(pieces).unwrap(),
            );
        }
        let alone = [[yaml::parse_noting(&old)], [yaml::parse_noting(&new)]];
        assert_eq!(yaml::parse_versions(&[old.into()], &[new.into()]), alone);
    });
}

#[test]
fn no_text_makes_the_reader_panic() {
    let texts = files("new.yaml");
    fuzz(|rng| {
        let mut text = rng.choice(&texts).unwrap().clone();
        (0..rng.usize(1..6)).for_each(|_| overwrite(&mut text, &SYNTAX, rng));
        for document in yaml::documents(&text).into_iter().map(|range| &text[range]) {
            match yaml::parse_noting(document) {
                Ok((value, misread)) => {
                    assert_eq!(
                        yaml::parse(&value.to_json()).ok().filter(|_| value.as_map().is_some()),
                        value.as_map().map(|_| value.clone())
                    );
                    assert!(misread.iter().all(|key| document.get(key.span.clone()).is_some()));
                }
                Err(error) => assert!(error.offset <= document.len()),
            }
            let located = yaml::locate(document, &Path::of("spec.template.spec.containers").index(0));
            assert!(located.is_none_or(|span| document.get(span).is_some()));
        }
    });
}

/// Replaces, removes, repeats or swaps something at a random depth.
fn mutate(value: &mut Value, rng: &mut Rng) {
    let keys: Vec<_> = value.entries().map(|(key, _)| key.clone()).collect();
    let (length, goes_deeper) = (value.items().len(), rng.u8(..8) > 0);
    if let Some(key) = rng.choice(&keys) {
        match rng.u8(..8) {
            0 => drop(value.remove(key)),
            _ if goes_deeper => mutate(value.entry(key), rng),
            _ => value.set(key, oddity(rng)),
        }
    } else if length > 0 {
        let mut items = value.items().to_vec();
        let (one, other) = (rng.usize(..length), rng.usize(..length));
        match rng.u8(..6) {
            0 => items.push(items[one].clone()),
            1 => items.swap(one, other),
            2 => items[one] = oddity(rng),
            _ => mutate(&mut items[one], rng),
        }
        *value = items.into();
    } else {
        *value = oddity(rng);
    }
}

fn oddity(rng: &mut Rng) -> Value {
    const TEXTS: [&str; 14] = [
        "",
        "é",
        "-",
        "%",
        "-1%",
        "99999999999999999999%",
        "9e999",
        "-99999999999999999999999999Ei",
        "${X}",
        "$(",
        "a/b/c",
        "*/0 * * * *",
        "::/999",
        "0.0000000001",
    ];
    let numbers = [0, -1, 2, i64::from(i32::MAX), i64::from(i32::MIN), i64::MAX, i64::MIN];
    let shapes = [
        Value::Null,
        true.into(),
        Value::Float(1e300),
        object! {},
        object! {"$patch": "replace"},
        vec![Value::Null].into(),
        Vec::new().into(),
    ];
    match rng.u8(..3) {
        0 => rng.choice(TEXTS).unwrap().into(),
        1 => rng.choice(numbers).unwrap().into(),
        _ => rng.choice(shapes).unwrap(),
    }
}

#[test]
fn no_object_makes_a_plan_panic_and_each_refusal_has_a_finding() {
    let cases: Vec<_> = Case::find(&repository().join("tests/cases"))
        .iter()
        .map(|folder| {
            ["old", "new", "given"]
                .map(|side| std::fs::read_to_string(folder.join(format!("{side}.yaml"))).unwrap_or_default())
        })
        .filter(|sides| sides.iter().all(|text| text.len() < 20_000))
        .map(|[old, new, given]| [manifests(&old, 0), manifests(&new, 1000), manifests(&given, 2000)])
        .collect();
    fuzz(|rng| {
        let mut sides = rng.choice(&cases).unwrap().clone();
        for _ in 0..rng.usize(1..5) {
            if let Some(manifest) = rng.choice(0..3).and_then(|side| rng.choice(sides[side].iter_mut())) {
                let typed = ["apiVersion", "kind"].map(|field| (field, manifest.object[field].clone()));
                mutate(&mut manifest.object, rng);
                typed.into_iter().for_each(|(field, value)| manifest.object.set(field, value));
            }
        }
        let [old, new, state] = sides;
        let mut update = Update::new(old, new, Settings::new(*rng.choice(Applier::ALL).unwrap()), Catalog::newest());
        update.state = state;
        let plan = plan(update);
        for object in
            plan.objects.iter().filter(|object| object.action == Action::Reject || object.diverges || object.restarts)
        {
            // An object that is created and then goes with a CRD never shows, so the finding is the CRD's.
            let never_shows = object.action == Action::Unchanged && object.result.is_null();
            let explains = |finding: &Finding| {
                finding.object.as_ref().is_some_and(|about| about.id == object.id)
                    || never_shows && finding.rule == "crd-deleted"
            };
            assert!(plan.findings.iter().any(explains), "{object:?}");
        }
    });
}
