//! Builds a value from the parser's events.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};
use rustc_hash::FxHashMap;

use super::{Misread, MisreadAs, SyntaxError, scalar};
use crate::{Map, Text, Value};

/// The deepest nesting, aliases included. It bounds the recursion of every walk over a value.
const MAX_DEPTH: usize = 120;
/// How much aliases may add to a document for each of its bytes, at one unit for a node or for 64 bytes of text.
/// It goes by size, so that many small documents cannot add up to what one may not.
const ALIASED_PER_BYTE: usize = 4;

pub(super) fn events(text: &str) -> Parser<'_, StrInput<'_>> {
    // These follow libyaml, from which Go's reader descends.
    let options = granit_parser::options! {
        block_scalar_indent_at_least_one: true,
        bom_inside_document_as_content: true,
    };
    Parser::new_from_str_with_options(text, options)
}

pub(super) fn build(text: &str) -> Result<(Value, Vec<Misread>), SyntaxError> {
    let mut builder = Builder {
        events: events(text),
        anchors: FxHashMap::default(),
        alias_budget: text.len() * ALIASED_PER_BYTE,
        key_spans: Vec::new(),
        misread: Vec::new(),
    };
    loop {
        match builder.next()? {
            (Event::StreamStart { .. } | Event::DocumentStart { .. }, _) => {}
            (Event::StreamEnd { .. }, _) => return Ok((Value::Null, Vec::new())),
            (event, span) => {
                let value = builder.node(event, span, 0)?;
                builder.next()?;
                return Ok((value, builder.misread));
            }
        }
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Value>,
    alias_budget: usize,
    /// Where each key of the open maps is written; `None` for one that a merge brought.
    key_spans: Vec<Option<Range<usize>>>,
    misread: Vec<Misread>,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), SyntaxError> {
        let located = |error: ScanError| SyntaxError::new(error.marker().byte_offset().unwrap_or(0), error.info());
        self.events.next_event().ok_or_else(|| SyntaxError::new(0, "the document ends too early"))?.map_err(located)
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Value, SyntaxError> {
        let fail = |message: &str| SyntaxError::new(span.start.byte_offset().unwrap_or(0), message);
        let too_deep = || fail(&format!("nested deeper than the limit of {MAX_DEPTH} levels"));
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let (value, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (leaf(&value, style, tag.as_deref()).map_err(fail)?, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } => (self.list(depth + 1)?, anchor_id),
            Event::MappingStart { anchor_id, .. } => (self.map(depth + 1)?, anchor_id),
            Event::Alias { anchor_id, .. } => {
                let value = self.anchors.get(&anchor_id).ok_or_else(|| fail("an anchor contains itself"))?;
                let (size, height) = measure(value);
                let too_large = || {
                    fail(&format!(
                        "aliases expand past the limit of {ALIASED_PER_BYTE} nodes for each byte of the document"
                    ))
                };
                self.alias_budget = self.alias_budget.checked_sub(size).ok_or_else(too_large)?;
                return if depth + height > MAX_DEPTH { Err(too_deep()) } else { Ok(value.clone()) };
            }
            _ => return Err(fail("a value is missing")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn list(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(items.into()),
                (event, span) => items.push(self.node(event, span, depth)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let mut entries: Vec<(Text, Value)> = Vec::new();
        loop {
            let (event, span) = self.next()?;
            let fail = |message: &str| SyntaxError::new(span.start.byte_offset().unwrap_or(0), message);
            if matches!(event, Event::MappingEnd { .. }) {
                return Ok(self.close_map(entries).into());
            }
            let merges = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key_span = span.byte_range().unwrap_or_default();
            let written = event.scalar().map(|(text, _)| Text::from(text));
            let key = self.node(event, span, depth)?;
            let (event, span) = self.next()?;
            let value = self.node(event, span, depth)?;
            if !merges {
                let key = key_text(key).map_err(fail)?;
                if let Some(written) = written.filter(|written| *written != key) {
                    self.misread.push(Misread {
                        key: written,
                        span: key_span.clone(),
                        how: MisreadAs::Renamed(key.clone()),
                    });
                }
                self.key_spans.push(Some(key_span));
                entries.push((key, value));
                continue;
            }
            // Against the YAML specification, a merge overwrites the keys that were written before it.
            for source in value.as_list().unwrap_or(std::slice::from_ref(&value)).iter().rev() {
                let source = source.as_map().ok_or_else(|| fail("`<<` needs a map, or a list of maps"))?;
                entries.extend(source.iter().map(|(key, value)| (key.clone(), value.clone())));
                self.key_spans.extend(std::iter::repeat_n(None, source.len()));
            }
        }
    }

    /// Of entries with one key the last wins, and a written one that loses is noted.
    fn close_map(&mut self, entries: Vec<(Text, Value)>) -> Map {
        let first = self.key_spans.len() - entries.len();
        let may_repeat = entries.len() > 16
            || (1..entries.len()).any(|at| entries[..at].iter().any(|(key, _)| *key == entries[at].0));
        if may_repeat {
            let last: FxHashMap<&Text, usize> = entries.iter().enumerate().map(|(at, (key, _))| (key, at)).collect();
            for ((key, value), span) in entries.iter().zip(&self.key_spans[first..]) {
                if let (Some(span), Some(&winner)) =
                    (span, last.get(key).filter(|winner| entries[**winner].1 != *value))
                {
                    let how = if self.key_spans[first + winner].is_some() {
                        MisreadAs::Repeated
                    } else {
                        MisreadAs::MergedOver
                    };
                    self.misread.push(Misread { key: key.clone(), span: span.clone(), how });
                }
            }
        }
        self.key_spans.truncate(first);
        entries.into()
    }
}

fn leaf(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, &'static str> {
    use base64::Engine;
    match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default()).as_deref() {
        None if matches!(style, ScalarStyle::Plain { .. }) => scalar::resolve(text),
        Some("int" | "float" | "bool" | "null") => scalar::resolve(text),
        Some("binary") => {
            let bytes = base64::prelude::BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
            Ok(String::from_utf8_lossy(&bytes.map_err(|_| "a !!binary value is not base64")?).as_ref().into())
        }
        _ => Ok(text.into()),
    }
}

pub(super) fn key_text(key: Value) -> Result<Text, &'static str> {
    match key {
        Value::Str(text) => Ok(text),
        Value::Null => Err("a key is null; quote it"),
        Value::List(_) | Value::Map(_) => Err("a key is a list or a map; is this a template that was not rendered?"),
        other => Ok(other.to_json().into()),
    }
}

/// The size, in the units of `ALIASED_PER_BYTE`, and the height of a tree.
fn measure(value: &Value) -> (usize, usize) {
    let children = value.items().iter().chain(value.entries().map(|(_, child)| child));
    let own = 1 + value.text().len() / 64 + value.entries().map(|(key, _)| key.len() / 64).sum::<usize>();
    children.map(measure).fold((own, 0), |(size, height), child| (size + child.0, height.max(child.1 + 1)))
}
