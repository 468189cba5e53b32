//! Cron schedules and time zones.

use crate::formats::is_go_duration;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const DAYS: &str = "sun mon tue wed thu fri sat";
/// Each field of a schedule: what it is called, its range, and the names of its values.
const FIELDS: [(&str, u64, u64, &str); 5] =
    [("minute", 0, 59, ""), ("hour", 0, 23, ""), ("day", 1, 31, ""), ("month", 1, 12, MONTHS), ("weekday", 0, 6, DAYS)];

pub fn is_time_zone(name: &str) -> bool {
    name.parse::<chrono_tz::Tz>().is_ok()
}

/// What is wrong with a schedule, apart from any time zone at its start.
pub fn fault(schedule: &str) -> Option<String> {
    let zoned = schedule.starts_with("TZ=") || schedule.starts_with("CRON_TZ=");
    let schedule = schedule.split_once(' ').filter(|_| zoned).map_or(schedule, |(_, rest)| rest.trim());
    if let Some(name) = schedule.strip_prefix('@') {
        let known = matches!(name, "yearly" | "annually" | "monthly" | "weekly" | "daily" | "midnight" | "hourly");
        let valid = known || name.strip_prefix("every ").is_some_and(is_go_duration);
        return (!valid).then(|| "is not a known shorthand, such as @daily or @every 1h".into());
    }
    let count = schedule.split_whitespace().count();
    if count != FIELDS.len() {
        return Some(format!("has {count} fields, and must have 5: minute, hour, day, month and weekday"));
    }
    schedule.split_whitespace().zip(FIELDS).find_map(|(field, (name, low, high, names))| {
        let valid = field.split(',').all(|range| range.is_empty() || is_range(range, low, high, names));
        (!valid).then(|| format!("has an invalid {name}, which runs from {low} to {high}"))
    })
}

fn is_range(text: &str, low: u64, high: u64, names: &str) -> bool {
    let value = |word: &str| {
        let named = names.split_terminator(' ').zip(low..).find(|(name, _)| name.eq_ignore_ascii_case(word));
        named.map(|(_, value)| value).or_else(|| word.parse().ok())
    };
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let in_order = || value(first).zip(value(last)).is_some_and(|(from, to)| low <= from && from <= to && to <= high);
    step.parse::<u64>().is_ok_and(|step| step > 0) && (matches!(first, "*" | "?") || in_order())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedules_are_read_as_the_controller_reads_them() {
        for good in ["*/5 0-6,22 ? JAN-mar mon", "5/10 * * * *", "@every 1h30m", "@every 5μs", "@daily"] {
            assert_eq!(fault(good), None, "{good}");
        }
        for bad in [
            "0 0 * * 7",
            "0 0 0 * *",
            "*/0 * * * *",
            "0 0 * * * *",
            "@every 1d",
            "@every 1.2.3s",
            "@reboot",
            "0 0 L * *",
        ] {
            assert!(fault(bad).is_some(), "{bad}");
        }
    }
}
