//! The API server: what it holds, and what it makes of a write.

mod apply;
mod authors;
mod cluster;
mod decode;
mod endpoint;
mod placeholder;
mod pods;
mod unmodelled;

pub(crate) use apply::Claim;
pub use authors::{Author, Authors};
pub use cluster::Cluster;
pub(crate) use cluster::Record;
pub(crate) use decode::{Decoded, decode, expectation};
pub(crate) use endpoint::{Checks, Endpoint, Written};
pub(crate) use placeholder::is_placeholder;
pub use pods::{Charge, PodTrial};
