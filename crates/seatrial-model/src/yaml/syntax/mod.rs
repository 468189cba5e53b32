//! The grammar of YAML as kubectl has it, which is neither that of YAML 1.2 nor quite that of libyaml.
//!
//! It descends by recursion, and tells a [`Sink`] of each node in the order of the text.

mod cursor;
mod labels;
mod nodes;
mod scalars;

use std::borrow::Cow;
use std::ops::Range;

pub use labels::Labels;
pub use nodes::LONGEST_KEY;

use super::SyntaxError;

/// The deepest nesting, aliases included. It bounds the recursion of every walk over a value.
pub const MAX_DEPTH: usize = 120;
pub const KEY_IS_NO_SCALAR: &str = "a key is a list or a map; is this a template that was not rendered?";

pub fn too_deep(offset: usize) -> SyntaxError {
    SyntaxError::new(offset, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Also of a value that is left out, whose text is empty.
    Plain,
    Quoted,
    Block,
    /// The text is the name of an anchor.
    Alias,
}

/// A node that holds no others.
pub struct Leaf<'a> {
    pub text: Cow<'a, str>,
    pub style: Style,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    List,
    /// Its keys and values come in turn.
    Map,
}

pub trait Sink {
    fn leaf(&mut self, leaf: &Leaf<'_>, labels: Labels<'_>) -> Result<(), SyntaxError>;
    fn open(&mut self, shape: Shape, anchor: Option<&str>, start: usize) -> Result<(), SyntaxError>;
    fn close(&mut self, end: usize) -> Result<(), SyntaxError>;
}

/// Reads the first document of a text. Gives the offset of what follows it, which kubectl drops without a word.
pub fn read(text: &str, sink: &mut impl Sink) -> Result<Option<usize>, SyntaxError> {
    if let Some(offset) = find_control(text) {
        return Err(SyntaxError::new(offset, "a control character can only be written as an escape, in double quotes"));
    }
    // kubectl ends the last line, which a closing `|` keeps.
    let ended: Cow<'_, str> = if text.ends_with('\n') { text.into() } else { format!("{text}\n").into() };
    nodes::document(&ended, sink).map_err(|error| SyntaxError { offset: error.offset.min(text.len()), ..error })
}

fn find_control(text: &str) -> Option<usize> {
    let is_usual = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t');
    // Without an early exit, this is compiled to vector instructions.
    if text.bytes().fold(true, |all, byte| all & is_usual(byte)) {
        return None;
    }
    text.find(|it: char| it.is_control() && !"\t\n\r\u{85}".contains(it) || matches!(it, '\u{fffe}' | '\u{ffff}'))
}
