//! An update whose old version was applied in another namespace, or under another name.

use super::Settings;

impl Settings {
    /// Whether both apply to the same release.
    pub fn has_target_of(&self, other: &Settings) -> bool {
        (&self.namespace, &self.release, &self.sync.storage) == (&other.namespace, &other.release, &other.sync.storage)
    }

    /// Makes the old version another release, which was applied with `former`.
    pub fn move_from(&mut self, former: &Settings) {
        self.moved_from = Some((former.namespace.clone(), former.release.clone()));
    }

    /// The settings of the old version, if it is another release.
    pub fn former(&self) -> Option<Settings> {
        let (namespace, release) = self.moved_from.clone()?;
        Some(Settings { namespace, release, moved_from: None, ..self.clone() })
    }

    /// Whether the old version is another release, which is uninstalled first. Flux does that, and Helm alone does not.
    pub fn uninstalls_former(&self) -> bool {
        self.moved_from.is_some() && self.sync.storage.is_some()
    }
}
