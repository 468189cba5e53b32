//! The API server: what it holds, and what it makes of a write.

mod cluster;
mod decode;

pub use cluster::Cluster;
pub(crate) use decode::{Decoded, decode};
