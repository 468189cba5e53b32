//! Reads the object that has Argo CD or Flux apply an update.

use std::path::PathBuf;

use anyhow::{Result, bail};
use seatrial_model::apply::{Applier, Settings};

use super::Inputs;

#[derive(Clone)]
pub struct SyncedBy {
    pub file: PathBuf,
    pub settings: Settings,
}

/// The settings of the one Application, Kustomization or HelmRelease in a file.
pub fn synced_by(file: PathBuf) -> Result<SyncedBy> {
    let [manifests] = Inputs::default().read([&vec![file.clone()]], Applier::default())?;
    let mut found = manifests.iter().filter_map(|manifest| Settings::synced_by(&manifest.object));
    match (found.next(), found.count()) {
        (Some(settings), 0) => Ok(SyncedBy { file, settings }),
        (Some(_), others) => {
            bail!("it holds {} objects that sync; give the one for this update a file of its own", others + 1)
        }
        (None, _) => bail!("it holds no Argo CD Application, Flux Kustomization or HelmRelease"),
    }
}
