//! Works out what an update does: the states before, after and on a fresh install, and what goes wrong between them.
//! It does no I/O.

mod accept;
mod admission;
mod change;
pub mod chart;
mod crds;
pub mod deployed;
mod finding;
mod forecast;
mod hooks;
mod labels;
pub mod live;
mod plan;
pub mod profile;
mod redact;
mod references;
pub mod rehearsal;
mod releases;
pub mod route;
mod rules;
mod scaling;
mod secrets;
mod selection;
pub mod snapshot;
mod storage;
mod update;
mod volatile;
mod words;
mod workload;

pub use accept::Acceptance;
pub use change::Action;
pub use finding::{Evidence, Finding, Outcome, Place, Severity, Spot, Subject};
pub use plan::{Plan, PlannedObject, plan};
pub use redact::Redactor;
pub use releases::PlannedRelease;
pub use rules::{RULES, Rule};
pub use secrets::{HIDDEN, is_free_of_secret_values, is_secret, is_secret_kind, without_secret_values};
pub use update::{Rendering, Update};
pub use workload::{holding_field, names_workload};
