//! The three ways in which a manifest is merged into a stored object.

pub(crate) mod json;
pub(crate) mod owned;
pub(crate) mod strategic;
