#![no_main]

use seatrial_model::{Quantity, Value, cel};

// These are private to their crate.
#[path = "../../crates/seatrial-sources/src/chart/assignments.rs"]
mod assignments;
#[allow(dead_code)]
#[path = "../../crates/seatrial-sources/src/text/template.rs"]
mod template;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once('\0').unwrap_or((text, text));
    let _ = Quantity::parse(first).map(|quantity| quantity.plus(quantity).to_string());
    seatrial_plan::version_fits(first, second);
    let _ = cel::Expression::compile(first).map(|it| it.evaluate(&[("self", &Value::from(second))]));
    for flag in ["--set", "--set-string", "--set-json", "--set-literal"] {
        // Each index may fill a long list.
        for (path, value) in assignments::parse(flag, first).into_iter().flatten().take(2) {
            assignments::spelled(&path);
            assignments::assign(&mut Value::Null, &path.0[..path.0.len().min(4)], value);
        }
    }
    assert!(
        template::find(first, second, second.floor_char_boundary(second.len() / 2))
            .is_none_or(|span| first.get(span).is_some())
    );
    let _ = seatrial_plan::profile::Profile::parse(first);
});
