//! Lists and maps, by indentation and in brackets.

use super::cursor::{Cursor, OUTERMOST};
use super::labels::{self, Labels};
use super::{KEY_IS_NO_SCALAR, Leaf, MAX_DEPTH, Shape, Sink, Style, scalars, too_deep};
use crate::yaml::SyntaxError;

/// The most characters of a key that has no `?` before it.
pub const LONGEST_KEY: usize = 1024;

type Done = Result<(), SyntaxError>;

pub fn document(text: &str, sink: &mut impl Sink) -> Result<Option<usize>, SyntaxError> {
    let mut parser = Parser { cursor: Cursor::new(text), sink, depth: 0 };
    let cursor = &mut parser.cursor;
    cursor.skip(false)?;
    if cursor.peek(0) == b'%' && cursor.is_over() {
        return Err(cursor.error("kubectl takes no directive, such as %YAML; remove this line"));
    }
    if cursor.peek(0) == b'-' && cursor.is_marker() {
        (cursor.at, cursor.may_open) = (cursor.at + 3, false);
    }
    parser.node(OUTERMOST, Shape::List)?;
    parser.leftover()
}

struct Parser<'a, 's, S> {
    cursor: Cursor<'a>,
    sink: &'s mut S,
    depth: usize,
}

/// Where a node starts, with its labels.
#[derive(Clone, Copy)]
struct Start {
    at: usize,
    line: usize,
}

/// In all of these, `indent` is the column of the innermost list or map that has no brackets.
impl<'a, S: Sink> Parser<'a, '_, S> {
    /// A value outside brackets, in a `parent` at `indent`.
    fn node(&mut self, indent: isize, parent: Shape) -> Done {
        let (before, mut above) = (self.cursor.at, Labels::default());
        loop {
            self.cursor.skip(false)?;
            let (start, column, may_open) = (self.start(), self.cursor.column(), self.cursor.may_open);
            let is_item = self.cursor.is_indicator(b'-');
            let may_be_flush = is_item && parent == Shape::Map || matches!(self.cursor.peek(0), b'|' | b'>');
            if column < indent || column == indent && !may_be_flush || self.cursor.is_over() {
                return self.nothing(above, before);
            }
            if is_item || self.cursor.is_indicator(b'?') {
                return match (may_open, is_item) {
                    (false, _) => {
                        Err(self.cursor.error("a list or a map cannot start on this line; quote a `-` or `?`"))
                    }
                    (true, true) => self.list(column, above, column == indent),
                    (true, false) => self.map(column, above, start.at, None),
                };
            }
            let own = Labels::read(&mut self.cursor)?;
            match self.cursor.peek(0) {
                b'[' | b'{' => return self.brackets(indent, above.join(own, &self.cursor)?, start, false),
                b'|' | b'>' => {
                    let labels = above.join(own, &self.cursor)?;
                    let (text, first) = scalars::block(&mut self.cursor, indent)?;
                    let leaf = Leaf { text: text.into(), style: Style::Block, span: first..self.cursor.at };
                    return self.sink.leaf(&leaf, labels);
                }
                sign if !own.is_empty() && (sign == b'#' || self.cursor.is_gap(0)) => {
                    above = above.join(own, &self.cursor)?;
                }
                _ => {
                    let leaf = self.written_leaf(own, indent, false)?;
                    return match self.is_key(start, false) {
                        true if may_open => self.map(column, above, start.at, Some((leaf, own))),
                        true => Err(self.stray()),
                        false => self.sink.leaf(&leaf, above.join(own, &self.cursor)?),
                    };
                }
            }
        }
    }

    /// `is_flush` if it has the column of its key, so that the next key ends it.
    fn list(&mut self, column: isize, labels: Labels<'a>, is_flush: bool) -> Done {
        self.open(Shape::List, labels, self.cursor.at)?;
        loop {
            self.cursor.at += 1;
            self.node(column, Shape::List)?;
            match self.continues(column)? {
                true if self.cursor.is_indicator(b'-') => {}
                true if !is_flush => {
                    return Err(self.cursor.error("a list's item has no `- `, or is wrongly indented"));
                }
                _ => return self.close(),
            }
        }
    }

    /// `first` is its first key, if that has been read.
    fn map(&mut self, column: isize, labels: Labels<'a>, at: usize, mut first: Option<(Leaf<'a>, Labels<'a>)>) -> Done {
        self.open(Shape::Map, labels, at)?;
        loop {
            let has_value = if first.is_none() && self.cursor.is_indicator(b'?') {
                self.cursor.at += 1;
                self.node(column, Shape::Map)?;
                self.continues(column)? && self.cursor.is_indicator(b':')
            } else {
                let (key, labels) = first.take().map_or_else(|| self.key(column), Ok)?;
                self.sink.leaf(&key, labels)?;
                self.cursor.may_open = false;
                true
            };
            if has_value {
                self.cursor.at += 1;
                self.node(column, Shape::Map)?;
            } else {
                self.nothing(Labels::default(), self.cursor.at)?;
            }
            if !self.continues(column)? {
                return self.close();
            }
        }
    }

    /// Stops at its colon.
    fn key(&mut self, indent: isize) -> Result<(Leaf<'a>, Labels<'a>), SyntaxError> {
        let (start, labels) = (self.start(), Labels::read(&mut self.cursor)?);
        if matches!(self.cursor.peek(0), b'[' | b'{') {
            return Err(self.cursor.error(KEY_IS_NO_SCALAR));
        }
        let key = self.written_leaf(labels, indent, false)?;
        match self.is_key(start, false) {
            true => Ok((key, labels)),
            false => Err(SyntaxError::new(start.at, "a key has no `: ` after it, or this line is wrongly indented")),
        }
    }

    /// Whether the list or map at `column` has more.
    fn continues(&mut self, column: isize) -> Result<bool, SyntaxError> {
        self.cursor.skip(false)?;
        match self.cursor.column() {
            found if found < column || self.cursor.is_over() => Ok(false),
            found if found == column && self.cursor.may_open => Ok(true),
            _ => Err(self.stray()),
        }
    }

    /// A list or a map in brackets.
    fn brackets(&mut self, indent: isize, labels: Labels<'a>, start: Start, is_inner: bool) -> Done {
        let opening = self.cursor.at;
        let (shape, closing) = if self.cursor.peek(0) == b'{' { (Shape::Map, b'}') } else { (Shape::List, b']') };
        self.open(shape, labels, opening)?;
        loop {
            self.cursor.at += 1;
            if self.next_in_brackets(opening)? != closing {
                self.entry(indent, shape)?;
            }
            match self.next_in_brackets(opening)? {
                b',' => {}
                sign if sign == closing => break,
                b'?' | b':' => return Err(self.unexpected(true)),
                _ => return Err(self.cursor.error("a `,` or the closing bracket is missing")),
            }
        }
        (self.cursor.at, self.cursor.may_open) = (self.cursor.at + 1, false);
        self.close()?;
        if self.is_key(start, is_inner) { Err(SyntaxError::new(opening, KEY_IS_NO_SCALAR)) } else { Ok(()) }
    }

    fn next_in_brackets(&mut self, opening: usize) -> Result<u8, SyntaxError> {
        self.cursor.skip(true)?;
        match self.cursor.is_over() {
            true => Err(SyntaxError::new(opening, "this bracket is never closed")),
            false => Ok(self.cursor.peek(0)),
        }
    }

    /// What stands between two commas. In a list, a key with its value is a map of its own.
    fn entry(&mut self, indent: isize, parent: Shape) -> Done {
        let (start, mut key) = (self.start(), None);
        if self.cursor.peek(0) != b'?' {
            let labels = self.labels_in_brackets()?;
            if matches!(self.cursor.peek(0), b'[' | b'{') {
                return self.brackets(indent, labels, start, true);
            }
            let leaf = self.written_leaf(labels, indent, true)?;
            let has_value = self.is_key(start, true);
            if parent == Shape::List && !has_value {
                return self.sink.leaf(&leaf, labels);
            }
            key = Some((leaf, labels, has_value));
        }
        if parent == Shape::List {
            self.open(Shape::Map, Labels::default(), start.at)?;
        }
        let has_value = match key {
            Some((leaf, labels, has_value)) => self.sink.leaf(&leaf, labels).map(|()| has_value)?,
            None => {
                self.after_sign(indent)?;
                self.cursor.skip(true)?;
                self.cursor.peek(0) == b':'
            }
        };
        if has_value { self.after_sign(indent) } else { self.nothing(Labels::default(), self.cursor.at) }?;
        if parent == Shape::List { self.close() } else { Ok(()) }
    }

    /// The node after a `?` or a `:` in brackets.
    fn after_sign(&mut self, indent: isize) -> Done {
        self.cursor.at += 1;
        let (start, labels) = (self.start(), self.labels_in_brackets()?);
        if matches!(self.cursor.peek(0), b'[' | b'{') {
            return self.brackets(indent, labels, start, true);
        }
        match self.leaf(indent, true)? {
            Some(leaf) => self.sink.leaf(&leaf, labels),
            None => self.nothing(labels, start.at),
        }
    }

    fn labels_in_brackets(&mut self) -> Result<Labels<'a>, SyntaxError> {
        let mut labels = Labels::default();
        loop {
            self.cursor.skip(true)?;
            match Labels::read(&mut self.cursor)? {
                more if more.is_empty() => return Ok(labels),
                more => labels = labels.join(more, &self.cursor)?,
            }
        }
    }

    /// An alias, or a scalar that is no block, if one starts here.
    #[inline(always)]
    fn leaf(&mut self, indent: isize, in_brackets: bool) -> Result<Option<Leaf<'a>>, SyntaxError> {
        let (start, cursor) = (self.cursor.at, &mut self.cursor);
        let (style, (text, end)) = match cursor.peek(0) {
            b'*' => (Style::Alias, (labels::name(cursor)?.into(), cursor.at)),
            b'"' | b'\'' => (Style::Quoted, (scalars::quoted(cursor)?, cursor.at)),
            b'@' | b'`' | b'%' => return Err(cursor.error("quote a value that starts with `@`, `%` or a backtick")),
            b',' | b'[' | b']' | b'{' | b'}' | b'|' | b'>' | b'#' => return Ok(None),
            b'?' | b':' if in_brackets => return Ok(None),
            b'?' | b':' | b'-' if cursor.is_gap(1) => return Ok(None),
            _ if cursor.is_gap(0) || cursor.is_marker() => return Ok(None),
            _ => (Style::Plain, scalars::plain(cursor, indent, in_brackets)?),
        };
        Ok(Some(Leaf { text, style, span: start..end }))
    }

    /// As `leaf`, where only labels can stand for one that is left out.
    #[inline(always)]
    fn written_leaf(&mut self, labels: Labels<'_>, indent: isize, in_brackets: bool) -> Result<Leaf<'a>, SyntaxError> {
        match self.leaf(indent, in_brackets)? {
            Some(leaf) => Ok(leaf),
            None if labels.is_empty() => Err(self.unexpected(in_brackets)),
            None => Ok(left_out(self.cursor.at)),
        }
    }

    /// Whether a colon follows what was read since `start`, near enough to make it a key.
    #[inline(always)]
    fn is_key(&mut self, start: Start, in_brackets: bool) -> bool {
        let cursor = &mut self.cursor;
        if cursor.line_start != start.line {
            return false;
        }
        cursor.pass_blanks();
        cursor.peek(0) == b':'
            && (in_brackets || cursor.is_gap(1))
            && (cursor.at - start.at <= LONGEST_KEY || cursor.since(start.at).chars().count() <= LONGEST_KEY)
    }

    /// Where anything but comments follows the document. kubectl reads just enough of it to see the document's end.
    fn leftover(&mut self) -> Result<Option<usize>, SyntaxError> {
        self.cursor.skip(false)?;
        let (start, may_open) = (self.start(), self.cursor.may_open);
        match self.cursor.peek(0) {
            _ if self.cursor.is_marker() || self.cursor.column() == 0 && is_directive(self.cursor.rest()) => {}
            b'-' | b'?' | b':' if self.cursor.is_gap(1) && !may_open => return Err(self.stray()),
            b'|' | b'>' => drop(scalars::block(&mut self.cursor, OUTERMOST)?),
            _ => {
                Labels::read(&mut self.cursor)?;
                self.leaf(OUTERMOST, false)?;
                let is_key = self.is_key(start, false) && may_open;
                if !is_key && !self.cursor.may_open && self.cursor.is_indicator(b':') {
                    return Err(self.stray());
                }
            }
        }
        self.cursor.at = start.at;
        while self.cursor.peek(0) != 0 {
            self.cursor.at += if self.cursor.is_marker() { 3 } else { 0 };
            self.cursor.pass_blanks();
            if !self.cursor.is_gap(0) && self.cursor.peek(0) != b'#' && !is_directive(self.cursor.rest()) {
                return Ok(Some(self.cursor.at));
            }
            self.cursor.pass_line();
            self.cursor.take_break();
        }
        Ok(None)
    }

    fn start(&self) -> Start {
        Start { at: self.cursor.at, line: self.cursor.line_start }
    }

    fn nothing(&mut self, labels: Labels<'_>, at: usize) -> Done {
        self.sink.leaf(&left_out(at), labels)
    }

    fn open(&mut self, shape: Shape, labels: Labels<'_>, at: usize) -> Done {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(too_deep(at)) } else { self.sink.open(shape, labels.anchor, at) }
    }

    fn close(&mut self) -> Done {
        self.depth -= 1;
        self.sink.close(self.cursor.at)
    }

    /// Of something after a value that is complete.
    fn stray(&self) -> SyntaxError {
        self.cursor.error(match () {
            _ if self.cursor.may_open => "this line is indented as no list or map above it is",
            _ if self.cursor.peek(0) == b':' => {
                "a key cannot start here: mend the indentation, or quote a value with `: `"
            }
            _ => "more follows a value that is complete; quote all of it",
        })
    }

    /// Of a sign where a key or a value should be.
    fn unexpected(&self, in_brackets: bool) -> SyntaxError {
        self.cursor.error(match self.cursor.peek(0) {
            b'?' | b':' if in_brackets => {
                "in brackets, kubectl needs quotes on a value that has a `?` or starts with `:`"
            }
            b'-' if !in_brackets => "a list's item stands among the keys of a map",
            _ => "a key or a value is missing; quote one that starts with this sign",
        })
    }
}

/// Whether a text starts with a line that is meant for the next document.
fn is_directive(text: &str) -> bool {
    let words = text.split(['\n', '\r', '#']).next().unwrap_or("").split_whitespace().count();
    text.starts_with("%YAML ") && words == 2 || text.starts_with("%TAG ") && words == 3
}

fn left_out(at: usize) -> Leaf<'static> {
    Leaf { text: "".into(), style: Style::Plain, span: at..at }
}
