//! The profiles that a plan can use.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use seatrial_model::Value;

use super::format::{Profile, Resource};
use super::operator::{containers, image_name, name_ends_with};
use super::version::Version;

/// A built-in profile, with what the build script found in it.
struct File {
    name: &'static str,
    text: &'static str,
    groups: &'static [&'static str],
    images: &'static [&'static str],
    /// The group and name of each kind that is a workload, or that names other objects.
    added: &'static [(&'static str, &'static str)],
}

const FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

/// Each file is parsed only when a plan has one of its groups or images. A test parses them all.
static PARSED: [OnceLock<Option<Profile>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

/// The user's profiles, then the built-in ones, and what the user says of operators' versions.
#[derive(Clone, Debug, Default)]
pub struct Profiles {
    own: Vec<Arc<Profile>>,
    /// By profile name, each with the tag that it was given as.
    versions: BTreeMap<String, (Version, String)>,
}

impl Profiles {
    /// Adds a profile that comes before all earlier ones, and replaces one of its name.
    pub fn add(&mut self, profile: Profile) {
        self.own.retain(|known| known.name != profile.name);
        self.own.insert(0, Arc::new(profile));
    }

    /// Says which version of an operator will run, as a version or an image tag.
    pub fn assume_version(&mut self, name: &str, tag: &str) -> Result<(), String> {
        let profile = self.named(name)?;
        let version = profile.version_in(tag).map_or_else(|| tag.parse(), Ok)?;
        self.versions.insert(name.into(), (version, tag.into()));
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &Profile> {
        self.chosen(|_| true)
    }

    pub fn named(&self, name: &str) -> Result<&Profile, String> {
        self.chosen(|built_in| built_in.name == name).find(|profile| profile.name == name).ok_or_else(|| {
            let names: Vec<_> = self.all().map(|profile| profile.name.as_str()).collect();
            format!("there is no profile `{name}`; there are {}", names.join(", "))
        })
    }

    /// The profile that covers a kind.
    pub fn of_kind(&self, group: &str, kind: &str) -> Option<&Profile> {
        self.resource(group, kind).map(|(profile, _)| profile)
    }

    pub(crate) fn resource(&self, group: &str, kind: &str) -> Option<(&Profile, &Resource)> {
        self.chosen(|built_in| built_in.groups.contains(&group)).find_map(|profile| {
            Some((profile, profile.resources.iter().find(|resource| resource.covers(group, kind))?))
        })
    }

    /// The group and name of each kind that is a workload, or that names other objects.
    pub(crate) fn added_kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        let built_in = FILES.iter().filter(|file| !self.replaces(file)).flat_map(|file| file.added.iter().copied());
        self.own.iter().flat_map(|profile| kinds_added_by(profile)).chain(built_in)
    }

    /// The profiles whose operator this workload runs.
    pub(crate) fn run_by<'a>(&'a self, workload: &Value) -> Vec<&'a Profile> {
        let names: Vec<&str> = containers(workload).iter().map(image_name).collect();
        let runs = |ending: &&str| names.iter().any(|name| name_ends_with(name, ending));
        let candidates = self.chosen(|built_in| built_in.images.iter().any(runs));
        candidates.filter(|profile| profile.installed_by(workload).is_some()).collect()
    }

    pub(crate) fn has_same_files(&self, other: &Profiles) -> bool {
        self.own.iter().map(Arc::as_ptr).eq(other.own.iter().map(Arc::as_ptr))
    }

    pub(crate) fn assumed_version(&self, profile: &Profile) -> Option<(Version, &str)> {
        self.versions.get(&profile.name).map(|(version, tag)| (*version, tag.as_str()))
    }

    fn replaces(&self, file: &File) -> bool {
        self.own.iter().any(|profile| profile.name == file.name)
    }

    fn chosen(&self, may_matter: impl Fn(&File) -> bool) -> impl Iterator<Item = &Profile> {
        let is_wanted = move |file: &File| may_matter(file) && !self.replaces(file);
        let built_in = FILES.iter().zip(&PARSED).filter(move |(file, _)| is_wanted(file));
        let built_in =
            built_in.filter_map(|(file, parsed)| parsed.get_or_init(|| Profile::parse(file.text).ok()).as_ref());
        self.own.iter().map(|profile| &**profile).chain(built_in)
    }
}

fn kinds_added_by(profile: &Profile) -> impl Iterator<Item = (&str, &str)> {
    let resources = profile.resources.iter().filter(|it| it.extends_tables());
    resources.flat_map(|resource| resource.kinds.iter().map(|kind| (&*resource.group, &**kind)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_profiles_are_indexed_and_pass_an_example_of_every_claim() {
        let mut faults = Vec::new();
        for built_in in FILES {
            let profile = Profile::parse(built_in.text).unwrap_or_else(|error| panic!("{}:{error}", built_in.name));
            assert_eq!(profile.name, built_in.name);
            assert_eq!(profile.operator.images, built_in.images);
            assert_eq!(Vec::from_iter(profile.resources.iter().map(|resource| &*resource.group)), built_in.groups);
            assert_eq!(Vec::from_iter(kinds_added_by(&profile)), built_in.added);
            let checked = profile.check();
            assert_eq!(checked.claims_without_example, 0, "{}", built_in.name);
            faults.extend(checked.failures.iter().map(|failure| format!("{}.yaml:{failure}", built_in.name)));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
