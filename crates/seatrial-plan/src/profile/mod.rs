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
pub(crate) use format::Effect;
pub use format::Profile;
pub use library::Profiles;
pub(crate) use live::Wanted;
pub use load::ProfileError;
pub(crate) use operator::image_and_version;
pub(crate) use outlook::Outlook;
pub(crate) use rehearsal::Nudge;
pub use rehearsal::Rehearsal;
pub use spelling::Spelling;
