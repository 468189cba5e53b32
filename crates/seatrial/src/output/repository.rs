//! File names as a code host knows them.

use std::path::{Path, PathBuf};

/// The checkout in which seatrial runs.
pub struct Repository {
    working_folder: Option<PathBuf>,
}

impl Repository {
    pub fn current() -> Repository {
        Repository { working_folder: std::fs::canonicalize(".").ok() }
    }

    /// A file's path from the root of its checkout, or else from the working folder, with forward slashes.
    ///
    /// Standard input and files elsewhere have none.
    pub fn path_of(&self, file: &str) -> Option<String> {
        let file = std::fs::canonicalize(file).ok()?;
        let is_checkout = |folder: &&Path| folder.join(".git").exists();
        let root = file.ancestors().find(is_checkout).or(self.working_folder.as_deref())?;
        let parts: Vec<_> = file.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/"))
    }
}
