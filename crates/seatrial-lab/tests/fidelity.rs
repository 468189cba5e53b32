//! A short run of generated updates against each minor's own server. `docs/fidelity.md` has the long ones.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use seatrial_lab::{APPLIERS, Campaign, Source};
use seatrial_model::Catalog;
use seatrial_model::apply::Applier;

const BATCH: usize = 25;

fn campaign(minor: u32, appliers: &[Applier], folder: &Path) -> Campaign {
    Campaign {
        source: Source::Random { seed: minor.into() },
        minor,
        server: minor,
        appliers: appliers.to_vec(),
        corpus: Vec::new(),
        kinds: Vec::new(),
        count: BATCH * appliers.len(),
        batch_size: BATCH,
        shrink: 0,
        folder: folder.into(),
    }
}

/// The newest minor meets every applier, and the others one each, in turn.
#[test]
fn the_model_agrees_with_the_server_of_each_minor() {
    for (minor, applier) in Catalog::minors().zip(APPLIERS.chunks(1).cycle()) {
        let folder = tempfile::tempdir().unwrap();
        let campaign =
            campaign(minor, if minor == Catalog::newest().minor() { APPLIERS } else { applier }, folder.path());
        let tally = campaign.run(|_| {}).unwrap();
        assert!(tally.server.starts_with(&format!("v1.{minor}.")), "{tally}");
        assert!(tally.updates == campaign.count && (1..tally.updates).contains(&tally.rejected), "{tally}");
        assert!(tally.disagreements.is_empty(), "{tally}\n{}", tally.disagreements.join("\n"));
    }
}

#[test]
fn a_stored_tally_is_resumed_only_by_its_own_campaign() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tally.json"), include_str!("tally.json")).unwrap();
    let finished = campaign(34, &[Applier::Helm3], folder.path());
    let tally = finished.run(|_| unreachable!("no batch is left")).unwrap();
    assert_eq!((tally.updates, tally.rejected), (25, 9));
    let other = Campaign { source: Source::Probe, ..finished };
    assert!(other.run(|_| {}).unwrap_err().to_string().contains("belongs to another run"));
}

/// The model of 1.29 is wrong about what later servers allow.
#[test]
fn a_wrong_model_is_caught_and_its_mistake_is_shrunk() {
    let folder = tempfile::tempdir().unwrap();
    let wrong = Campaign {
        server: 34,
        shrink: 1,
        count: 60,
        batch_size: 60,
        ..campaign(29, &[Applier::Kubectl], folder.path())
    };
    let tally = wrong.run(|_| {}).unwrap();
    let name = tally.disagreements.first().and_then(|line| line.split(' ').next()).unwrap();
    let shrunk = std::fs::read_to_string(folder.path().join("cases").join(name).join("new.yaml")).unwrap();
    assert!(shrunk.lines().count() <= 30, "{shrunk}");
}
