//! Judges seatrial against what real clusters did. It shares no comparison with the product, so that a fault there
//! cannot hide itself.
//!
//! The truth is either a recorded [`case`], or what a [`Campaign`] of generated updates meets on a sandbox.

mod appliers;
mod campaign;
pub mod case;
mod generate;
mod lab;
mod predict;
pub mod score;
mod shrink;
mod tree;
pub mod truth;
mod update;
mod verdict;

pub use campaign::{Campaign, Source, Tally};

use seatrial_model::apply::Applier;

/// The appliers that the lab can run. Argo CD and Flux are judged by recordings.
pub const APPLIERS: &[Applier] = &[Applier::Kubectl, Applier::ServerSide, Applier::Helm3, Applier::Helm4];
