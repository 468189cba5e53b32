//! One update of one object, and how it is saved as a case.

use std::fs;
use std::path::Path;

use anyhow::Result;
use seatrial_model::apply::Applier;
use seatrial_model::{Value, object};

use crate::tree::{read_yaml, to_yaml};
use crate::truth::key;

/// The field manager behind all drift.
pub const OTHER_MANAGER: &str = "another-manager";

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub old: Value,
    pub new: Value,
    /// JSON merge patches that another manager sends between the two. One that holds `status` goes to that subresource.
    pub drift: Vec<Value>,
}

impl Update {
    pub fn kind(&self) -> &str {
        self.new["kind"].text()
    }

    pub fn size(&self) -> usize {
        [&self.old, &self.new].into_iter().chain(&self.drift).map(|value| value.to_json().len()).sum()
    }

    /// The objects outside the update that decide its fate.
    pub fn given(&self) -> Vec<Value> {
        if self.kind() == "PersistentVolumeClaim" { given() } else { Vec::new() }
    }

    /// Writes the files of a case, which `tools/record` completes.
    pub fn save(&self, folder: &Path, title: &str, applier: Applier) -> Result<()> {
        fs::create_dir_all(folder)?;
        let mut about = object! {"title": title, "appliers": vec![Value::from(applier.name())]};
        let drift = self.drift.iter().map(|patch| {
            let mut change = object! {"object": key(&self.old), "manager": OTHER_MANAGER, "patch": patch.clone()};
            if patch.has("status") {
                change.set("subresource", "status");
            }
            change
        });
        if !self.drift.is_empty() {
            about.set("drift", drift.collect::<Value>());
        }
        let files = [
            ("case", vec![about]),
            ("old", vec![self.old.clone()]),
            ("new", vec![self.new.clone()]),
            ("given", self.given()),
        ];
        for (name, documents) in files.into_iter().filter(|(_, documents)| !documents.is_empty()) {
            fs::write(
                folder.join(format!("{name}.yaml")),
                documents.iter().map(to_yaml).collect::<Vec<_>>().join("---\n"),
            )?;
        }
        Ok(())
    }
}

/// What every sandbox holds before the first update.
pub fn given() -> Vec<Value> {
    read_yaml(include_str!("../seeds/given.yaml")).unwrap_or_default()
}
