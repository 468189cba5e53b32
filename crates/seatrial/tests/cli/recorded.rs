//! Every recorded case: the plan must match what the real cluster did.

use std::path::Path;

use rayon::prelude::*;
use seatrial_lab::case::Case;
use seatrial_lab::score::judge;

use crate::support::{SEATRIAL, repository};

#[test]
fn plans_match_what_the_cluster_did() {
    let cases: Vec<Case> =
        Case::find(&repository().join("tests/cases")).iter().map(|folder| Case::open(folder).unwrap()).collect();
    assert!(cases.len() > 200);
    assert_plans_match(&cases);
}

pub fn assert_plans_match(cases: &[Case]) {
    let faults: Vec<String> = cases
        .par_iter()
        .flat_map_iter(|case| {
            case.runs().filter_map(move |(applier, run)| {
                let fault = judge(Path::new(SEATRIAL), case, applier, run).err()?;
                Some(format!("{} [{applier}]: {fault}", case.folder.file_name()?.display()))
            })
        })
        .collect();
    assert!(faults.is_empty(), "{} runs differ:\n{}", faults.len(), faults.join("\n"));
}
