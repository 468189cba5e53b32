#![no_main]
#![allow(dead_code, unused_imports)]

// These are private to their crate, so the target takes its place as their root.
#[path = "../../crates/seatrial-model/src/api_version.rs"]
mod api_version;
#[path = "../../crates/seatrial-model/src/builtin/formats/mod.rs"]
mod builtin;
#[path = "../../crates/seatrial-model/src/formats/mod.rs"]
mod formats;
#[path = "../../crates/seatrial-model/src/pattern.rs"]
mod pattern;
#[path = "../../crates/seatrial-model/src/value"]
mod value {
    pub mod text;
}

const OF_SCHEMAS: [&str; 12] =
    ["uri", "email", "hostname", "ipv4", "cidr", "mac", "isbn", "creditcard", "byte", "date", "duration", "date-time"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    builtin::FORMATS.iter().for_each(|format| _ = (format.accepts)(text));
    OF_SCHEMAS.iter().for_each(|format| _ = formats::holds(format, text));
    formats::Url::parse(text).map(|url| (url.hostname_and_port().0.len(), url.escaped_path(), url.query().count()));
    builtin::image::follows_latest(text);
    builtin::schedule::fault(text);
    let _ = pattern::check(text);
});
