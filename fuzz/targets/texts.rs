#![no_main]
#![allow(dead_code)]

use envsubst::Found;
use seatrial_model::object;
use seatrial_plan::Redactor;

// These are private to their crate.
#[path = "../../crates/seatrial-sources/src/repository/flux/envsubst.rs"]
mod envsubst;
#[path = "../../crates/seatrial-sources/src/repository"]
mod repository {
    pub mod patterns;
    mod tree {
        pub fn join(folder: &str, name: &str) -> String {
            [folder, name].join("/").trim_start_matches('/').into()
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('\0').unwrap_or((text, text));
    let find = |name: &str| match name.len() % 3 {
        0 => Found::Unset,
        1 => Found::Text(second.into()),
        _ => Found::Unknown,
    };
    let _ = envsubst::expand(first, &find);
    repository::patterns::Ignored::by(first.lines().take(2).map(|line| ("", line))).has(second, false);
    seatrial_sources::without_credentials(first);
    let secret = object! {"apiVersion": "v1", "kind": "Secret", "stringData": object! {"a": second}};
    let redactor = Redactor::of([&secret]);
    redactor.message(first);
    redactor.rendering_error(first);
});
