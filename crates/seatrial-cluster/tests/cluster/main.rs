//! Tests against a real control plane.

#![allow(clippy::unwrap_used)]

mod client;
mod custom;
mod sandbox;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use seatrial_cluster::sandbox::{Options, Sandbox};

/// One control plane, with controllers and an audit log, for the tests that need none of their own. It lets users
/// other than administrators make one read at a time.
static SHARED: LazyLock<Sandbox> = LazyLock::new(|| {
    let server_flags = vec!["--max-requests-inflight=1".into()];
    Sandbox::start(&Options { controllers: true, audit: true, server_flags, ..Options::default() }).unwrap()
});

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(180), "never came true: {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
