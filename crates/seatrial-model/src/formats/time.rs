//! Dates, times and durations as OpenAPI formats spell them.

use chrono::{DateTime, FixedOffset, NaiveDate, TimeDelta};

use super::matches;

pub(crate) fn date(text: &str) -> Option<DateTime<FixedOffset>> {
    let day = NaiveDate::parse_from_str(text, "%Y-%m-%d").ok().filter(|_| matches(r"^\d{4}-\d\d-\d\d$", text))?;
    Some(day.and_hms_opt(0, 0, 0)?.and_utc().fixed_offset())
}

pub(crate) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    parts.next().and_then(date).is_some()
        && matches(r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?([zZ]|[+-]\d\d:\d\d)$", parts.next().unwrap_or(""))
}

pub(crate) fn is_go_duration(text: &str) -> bool {
    text == "0" || matches(r"^[-+]?((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+$", text)
}

/// Go's `1h30m`, or else any text that holds counts with units, such as `3 days`.
pub(crate) fn duration(text: &str) -> Option<TimeDelta> {
    const SECOND: f64 = 1e9;
    const UNITS: [(&[&str], &str, f64); 8] = [
        (&["ns"], "nano", 1.0),
        (&["us", "µs", "μs"], "micro", 1e3),
        (&["ms"], "milli", 1e6),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60.0 * SECOND),
        (&["h", "hr"], "hour", 3600.0 * SECOND),
        (&["d"], "day", 86400.0 * SECOND),
        (&["w", "wk"], "week", 604800.0 * SECOND),
    ];
    if matches!(text, "0" | "+0" | "-0") {
        return Some(TimeDelta::zero());
    }
    let is_go = is_go_duration(text);
    let terms = crate::pattern::compile(if is_go { r"([\d.]+)([^\d.]+)" } else { r"(\d+)\s*([A-Za-zµ]+)" }).ok()?;
    let nanos = terms.captures_iter(text).filter_map(|term| {
        let (_, [count, unit]) = term.extract();
        let unit = unit.to_lowercase();
        let (_, _, size) = UNITS.iter().find(|(short, long, _)| short.contains(&&*unit) || unit.starts_with(long))?;
        Some(count.parse::<f64>().ok()? * size)
    });
    let total = nanos.reduce(|sum, term| sum + term)?;
    Some(TimeDelta::nanoseconds(if is_go && text.starts_with('-') { -total } else { total } as i64))
}
