//! Finds where a field is written.

use std::ops::Range;

use granit_parser::{Event, ScalarStyle, Span};

use super::{scalar, tree};
use crate::{Path, Step};

/// The bytes of one document that hold the field at `path`, or else its nearest ancestor. Lists are entered by index.
///
/// For a scalar that is `key: value`; for a list entry, its first line. `None` if not even the first step is there.
pub fn locate(text: &str, path: &Path) -> Option<Range<usize>> {
    let mut events = tree::events(text).map_while(Result::ok).skip_while(|(event, _)| !event.is_node());
    let (first, _) = events.next()?;
    let found = search(&mut events, &first, &path.0)?.found?;
    let first_line = text.get(found.clone())?.lines().next().unwrap_or("");
    Some(found.start..found.start + first_line.trim_end().len())
}

struct Searched {
    found: Option<Range<usize>>,
    /// Where the list or map ends.
    end: usize,
}

/// Consumes the list or map that `start` opens, looking for `path` within it.
fn search<'a>(
    events: &mut impl Iterator<Item = (Event<'a>, Span)>,
    start: &Event<'a>,
    path: &[Step],
) -> Option<Searched> {
    let is_map = matches!(start, Event::MappingStart { .. });
    if !is_map && !matches!(start, Event::SequenceStart { .. }) {
        return None;
    }
    let (wanted, rest) = path.split_first().map_or((None, path), |(step, rest)| (Some(step), rest));
    let mut found = None;
    for index in 0.. {
        let (mut event, mut span) = events.next()?;
        let mut here = span.byte_range().unwrap_or_default();
        if !event.is_node() {
            return Some(Searched { found, end: here.end });
        }
        let mut matches = wanted == Some(&Step::Index(index));
        if is_map {
            matches = matches!(wanted, Some(Step::Field(name)) if key_of(&event).as_ref() == Some(name));
            search(events, &event, &[]);
            (event, span) = events.next()?;
            if matches!(
                event.scalar(),
                Some((
                    _,
                    ScalarStyle::Plain { .. } | ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. }
                ))
            ) {
                here.end = here.end.max(span.end.byte_offset().unwrap_or(0));
            }
        }
        let inner = search(events, &event, if matches { rest } else { &[] });
        if matches {
            let end = if is_map { here.end } else { inner.as_ref().map_or(here.end, |inner| inner.end) };
            found = inner.and_then(|inner| inner.found).or(Some(here.start..end));
        }
    }
    None
}

fn key_of(event: &Event<'_>) -> Option<crate::Text> {
    match event.scalar()? {
        (text, ScalarStyle::Plain { .. }) => tree::key_text(scalar::resolve(text).ok()?).ok(),
        (text, _) => Some(text.into()),
    }
}
