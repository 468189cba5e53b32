//! Judges seatrial against what real clusters did. It shares no comparison with the product, so that a fault there
//! cannot hide itself.

pub mod case;
pub mod score;
pub mod truth;
