//! Renders a request's charts: together as an upgrade where they can be, and else each by itself.

use anyhow::Result;
use seatrial_model::apply::{Manifest, Settings};

use super::chart::{Chart, Release, Upgrade};
use super::{Request, program};
use crate::input::{Inputs, Parsed};

impl Request {
    /// `installed` is the rest of the old side.
    pub(super) fn render(
        &self,
        [old, new]: [Option<&Chart>; 2],
        installed: &[Manifest],
        is_installed: Option<bool>,
        inputs: &mut Inputs,
    ) -> Result<(Parsed, Upgrade)> {
        let former = self.settings.former();
        let old_alone = |settings| self.release(settings, None).render(old, installed, None).map(|(parsed, _)| parsed);
        if let Some(former) = &former {
            // Only Helm tells a second release from an update of the first.
            let release = self.release(&self.settings, Some(!self.settings.applier.is_helm()));
            let (old, new) = program::both(|| old_alone(former), || release.render(None, &[], new));
            return Ok((self.excuse(old, inputs)?, new?.1));
        }
        let release = self.release(&self.settings, is_installed);
        release.render(old, installed, new).or_else(|error| {
            match self.old_may_be_broken.then(|| old_alone(&self.settings)) {
                Some(broken @ Err(_)) => Ok((self.excuse(broken, inputs)?, release.render(None, installed, new)?.1)),
                _ => Err(error),
            }
        })
    }

    fn release<'a>(&'a self, settings: &'a Settings, is_installed: Option<bool>) -> Release<'a> {
        Release {
            settings,
            catalog: self.catalog,
            kube_version: self.kube_version.clone().unwrap_or_else(|| format!("v1.{}.0", self.catalog.minor())),
            api_versions: &self.api_versions,
            state: &self.state,
            live: self.live.as_deref(),
            is_installed,
            show_secrets: self.show_secrets,
        }
    }
}
