//! Values for a field: borrowed from real manifests, or made up from the schema.

use fastrand::Rng;
use seatrial_model::schema::Field;
use seatrial_model::{Path, Schema, Value};

use super::Corpus;
use crate::tree::{is_editable, role_of};

const WORDS: [&str; 8] = ["a", "web", "data", "config", "http", "x-1", "default", "shop.example"];
const ODD_WORDS: [&str; 16] = [
    "",
    "Upper_Case",
    "with space",
    "/abs/path",
    "../up",
    "example.com/name",
    "192.0.2.7",
    "192.0.2.0/28",
    "*",
    "80",
    "50%",
    "-dash",
    "1st",
    "true",
    "None",
    "a-name-of-more-than-sixty-three-characters-which-is-too-long-for-a-label",
];
const NUMBERS: [i64; 14] = [0, 1, 1, 2, 2, 3, 5, 10, 30, 80, 443, 3600, 70000, -1];
const QUANTITIES: [&str; 12] = ["1", "2", "500m", "0.5", "1Gi", "1024Mi", "20Gi", "1e3", "0", "100u", "-1", "1GB"];

/// Chooses values. All its randomness is in `rng`.
pub struct Chooser<'a> {
    pub corpus: &'a Corpus,
    pub rng: Rng,
}

impl Chooser<'_> {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<'t, T>(&mut self, choices: &'t [T]) -> Option<&'t T> {
        self.rng.choice(choices)
    }

    fn one_of<T: Copy + Into<Value>>(&mut self, choices: &[T]) -> Value {
        self.pick(choices).map_or(Value::Null, |choice| (*choice).into())
    }

    pub fn field(&mut self, holder: &Schema, field: &Field) -> Value {
        match self.pick(&field.allowed) {
            Some(allowed) if self.chance(90) => allowed.clone().into(),
            _ => self.value(&field.schema, &role_of(holder, &field.name, "")),
        }
    }

    pub fn value(&mut self, schema: &Schema, role: &str) -> Value {
        if role.ends_with(".nodePort") || role.ends_with(".healthCheckNodePort") {
            return self.one_of(&[30000, 30001, 30002, 30000, 30001, 30002, 0, 8080]);
        }
        // A PersistentVolume's sources are like those of a pod, under other names.
        let known = self
            .corpus
            .values
            .get(role)
            .or_else(|| self.corpus.values.get(&role.replace("PersistentVolumeSource", "VolumeSource")));
        let known = known.and_then(|known| self.pick(known));
        if let Some(known) = known.filter(|_| self.chance(if matches!(schema, Schema::Str) { 70 } else { 50 })) {
            return known.clone();
        }
        match schema {
            Schema::Bool => self.rng.bool().into(),
            Schema::Int32 | Schema::Int64 | Schema::Number => self.one_of(&NUMBERS),
            Schema::IntOrString if self.rng.bool() => self.one_of(&NUMBERS),
            Schema::IntOrString => self.one_of(&["25%", "100%", "0%", "150%", "http", "2"]),
            Schema::Quantity if self.chance(20) => self.one_of(&NUMBERS),
            Schema::Quantity => self.one_of(&QUANTITIES),
            Schema::Bytes => self.one_of(&["YQ==", "Yg==", "e30=", "", "not base64"]),
            Schema::Time => self.one_of(&["2024-05-06T07:08:09.000000Z"]),
            Schema::Str | Schema::Any if self.chance(70) => self.one_of(&WORDS),
            Schema::Str | Schema::Any => self.one_of(&ODD_WORDS),
            Schema::List(list) => {
                (0..self.rng.usize(1..=2)).map(|_| self.value(&list.items, &format!("{role}[]"))).collect()
            }
            Schema::Object(object) => match &object.others {
                Some(entries) => [(self.key(role), self.value(entries, &format!("{role}[]")))].into_iter().collect(),
                None => {
                    // About two fields beyond those that are required, however large the type.
                    let percent = 200 / (object.fields.len() as u32 + 2);
                    let is_free = |field: &&Field| is_editable(&Path::default(), &role_of(schema, &field.name, ""));
                    let fields = object.fields.iter().filter(is_free).filter_map(|field| {
                        let value = (field.required || self.chance(percent)).then(|| self.field(schema, field))?;
                        Some((field.name.clone(), value))
                    });
                    fields.collect()
                }
            },
        }
    }

    /// A key for the map in `role`.
    pub fn key(&mut self, role: &str) -> String {
        let known = self.corpus.values.get(role).and_then(|maps| self.pick(maps));
        let known = known.and_then(|map| self.rng.choice(map.entries().map(|(key, _)| key).collect::<Vec<_>>()));
        match known.filter(|_| self.chance(60)) {
            Some(key) => key.to_string(),
            None => self.value(&Schema::Str, "").text().into(),
        }
    }
}
