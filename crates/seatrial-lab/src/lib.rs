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
