//! Waiting for the cluster, by asking less often as time goes on.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use seatrial_plan::Update;
use seatrial_plan::live::{Progress, progress};

use super::{Event, Run};
use crate::client::Client;
use crate::live::objects::{Locator, fetch};

/// How long a wait goes on before the user is told what it is for.
const QUIET: Duration = Duration::from_secs(2);

/// Asks until `pending` names nothing that is still awaited. Returns what is, if the time runs out.
fn poll(
    timeout: Duration,
    tell: &dyn Fn(Event<'_>),
    mut pending: impl FnMut() -> Result<Option<String>>,
) -> Result<Option<String>> {
    let (started, mut told) = (Instant::now(), String::new());
    loop {
        let awaited = pending()?;
        let Some(awaited) = awaited.as_ref().filter(|_| started.elapsed() < timeout) else { return Ok(awaited) };
        if started.elapsed() > QUIET && *awaited != told {
            tell(Event::Note(&format!("Waiting: {awaited}")));
            told.clone_from(awaited);
        }
        std::thread::sleep((started.elapsed() / 5).clamp(Duration::from_millis(20), Duration::from_secs(2)));
    }
}

impl Run<'_> {
    pub(super) fn wait(&self, pending: impl FnMut() -> Result<Option<String>>) -> Result<()> {
        match poll(self.timeout, self.tell, pending)? {
            Some(awaited) => bail!("after {}s, {awaited}", self.timeout.as_secs()),
            None => Ok(()),
        }
    }
}

/// Returns once every declared object is carried out or has failed, or the time is up. Verification says which.
pub fn await_rollouts(client: &Client, update: &Update, timeout: Duration, tell: &dyn Fn(Event<'_>)) -> Result<()> {
    let mut awaited = Locator::new(client, update).locate(&update.new, &update.settings.namespace)?;
    awaited.retain(|address| !address.id.group.is_empty());
    let pending = || {
        let found = fetch(client, &awaited)?;
        let mut states = Vec::new();
        awaited.retain(|address| {
            let state = found.get(&address.id).and_then(|(_, found)| found.object()).map(progress);
            let Some(Progress::Pending(state)) = state else { return false };
            states.push(format!("{} {state}", address.id));
            true
        });
        let more = if states.len() > 1 { format!(", and {} more", states.len() - 1) } else { String::new() };
        Ok(states.first().map(|first| format!("{first}{more}")))
    };
    poll(timeout, tell, pending).map(drop)
}
