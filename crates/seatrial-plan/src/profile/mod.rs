//! Operator profiles: what an operator does with an edit, as data. docs/profiles.md describes the format.

mod changes;
mod examples;
mod expression;
mod format;
mod judge;
mod library;
mod live;
mod load;
mod operator;
mod outlook;
mod pattern;
mod rehearsal;
mod report;
mod spelling;
mod surroundings;
#[cfg(test)]
mod tests;
mod version;

pub use examples::Checked;
pub use format::{Effect, Profile};
pub use library::Profiles;
pub use live::Wanted;
pub use load::ProfileError;
pub(crate) use operator::image_and_version;
pub(crate) use outlook::Outlook;
pub use rehearsal::{Nudge, Rehearsal};
pub use spelling::Spelling;
