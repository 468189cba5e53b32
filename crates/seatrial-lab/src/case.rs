//! Recorded cases, in the format of `tests/cases/README.md`.

use std::fs;
use std::io::read_to_string;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use seatrial_model::{Value, yaml};

use crate::truth;

pub struct Case {
    pub folder: PathBuf,
    /// `case.yaml`.
    pub about: Value,
    /// `truth.json.gz`.
    pub truth: Value,
}

pub fn read_truth(file: &Path) -> Result<Value> {
    Ok(Value::from_json(&read_to_string(GzDecoder::new(fs::File::open(file)?))?)?)
}

impl Case {
    /// The folder of every case below `root`, in name order.
    pub fn find(root: &Path) -> Vec<PathBuf> {
        let files = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
        files
            .filter(|file| file.file_name() == "case.yaml")
            .filter_map(|file| Some(file.path().parent()?.to_owned()))
            .collect()
    }

    pub fn open(folder: &Path) -> Result<Case> {
        let read = || -> Result<Case> {
            let about = yaml::parse(&fs::read_to_string(folder.join("case.yaml"))?)?;
            let truth = read_truth(&folder.join("truth.json.gz"))?;
            Ok(Case { folder: folder.to_owned(), about, truth })
        };
        read().with_context(|| format!("cannot read the case {}", folder.display()))
    }

    /// Each applier that could install the old version, with what it did.
    pub fn runs(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.truth["runs"]
            .entries()
            .filter(|(_, run)| !run.has("notInstallable"))
            .map(|(applier, run)| (applier.as_str(), run))
    }

    /// The names of the objects in `given.yaml`.
    pub fn given(&self) -> Vec<String> {
        let text = fs::read_to_string(self.folder.join("given.yaml")).unwrap_or_default();
        let objects = yaml::documents(&text).into_iter().filter_map(|range| yaml::parse(&text[range]).ok());
        objects.filter(|object| object.has("kind")).map(|object| truth::key(&object)).collect()
    }

    /// What a user would pass as `--state`: the given objects, or all of them if others have changed some.
    pub fn state(&self, run: &Value) -> Vec<Value> {
        let given = self.given();
        let is_passed = |name: &str| self.about.has("drift") || given.iter().any(|given| given == name);
        run["before"].entries().filter(|(name, _)| is_passed(name)).map(|(_, object)| object.clone()).collect()
    }
}
