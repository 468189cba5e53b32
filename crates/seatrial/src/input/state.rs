//! Reads `--state`.

use std::path::PathBuf;

use anyhow::Result;
use seatrial_model::apply::{Applier, Manifest};
use seatrial_plan::snapshot;

use super::{Inputs, Parsed, load};

impl Inputs {
    /// The stored objects, and whether a snapshot is among their sources.
    pub fn read_state(&mut self, sources: &[PathBuf], applier: Applier) -> Result<(Vec<Manifest>, bool)> {
        let (mut state, mut has_snapshot) = (Vec::new(), false);
        for source in sources {
            let first = self.files.len();
            let manifests = self.add(Parsed::of(load(source)?, applier)?);
            let texts = || self.files[first..].iter().map(|file| &*file.text);
            has_snapshot |= texts().any(snapshot::is_snapshot);
            // A List without items is an answer. No text at all is what a failed command leaves behind.
            if manifests.is_empty() && !texts().any(|text| text.contains("items")) {
                self.note_unchecked(
                    format!("the state {} is empty", source.display()),
                    "It says nothing of what the cluster stores, so changes that were made there are not seen.",
                    "Write it again, and see that the command succeeds.",
                );
            }
            state.extend(manifests);
        }
        Ok((state, has_snapshot))
    }
}
