//! An offline model of the Kubernetes API server and of the programs that apply manifests to it. It does no I/O.

pub mod apply;
mod builtin;
pub mod cel;
pub mod compare;
pub mod custom;
mod formats;
mod identity;
mod merge;
pub mod observed;
mod path;
mod pattern;
mod problem;
mod quantity;
pub mod schema;
mod server;
mod value;
pub mod yaml;

pub use builtin::formats::percent;
pub use builtin::selector::selects;
pub use identity::{ObjectId, split_api_version};
pub use merge::json::{apply as merge_patch, without_nulls};
pub use path::{Path, Step, Trail};
pub use problem::{Cause, Problem, Unchecked};
pub use quantity::Quantity;
pub use schema::{Catalog, Kind, Schema};
pub use server::{Author, Authors, Charge, Cluster, PodTrial};
pub use value::{Map, Text, Value};

/// Left to itself, rayon gives each thread a few long stretches, and the others wait while the last one ends.
const OBJECTS_PER_TASK: usize = 8;
