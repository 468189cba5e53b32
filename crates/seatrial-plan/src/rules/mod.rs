//! The rules, one file each. A rule reads the forecast and returns findings.

mod child_restarts;
mod divergence;
mod refusal;

use rayon::prelude::*;

pub(crate) use divergence::enclosing_list;

use crate::Finding;
use crate::change::Change;
use crate::forecast::Forecast;
use crate::rehearsal::study::Study;

/// One kind of finding.
pub struct Rule {
    /// Names the problem. It never changes once released.
    pub name: &'static str,
    /// One line, with no full stop.
    pub summary: &'static str,
    /// Markdown for `seatrial explain`: what happens, why, and the way out.
    pub explanation: &'static str,
    check: Check,
}

enum Check {
    /// Looks at one object at a time.
    Each(fn(&Forecast<'_>, &Change<'_>) -> Option<Finding>),
    /// Looks at the whole update.
    All(fn(&Forecast<'_>) -> Vec<Finding>),
    /// Looks at what an operator did in a rehearsal.
    Rehearsed(fn(&Study<'_>) -> Vec<Finding>),
    /// Its findings are made outside the forecast, through [`Rule::raise`].
    Elsewhere,
}

macro_rules! rules {
    ($($module:ident,)*) => {
        $(pub(crate) mod $module;)*
        /// Every rule, by name.
        pub const RULES: &[&Rule] = &[$(&$module::RULE),*];
    };
}

rules! {
    access_lost,
    address_lost,
    amount_mistyped,
    api_not_served,
    applier_refused,
    autoscaler_stalled,
    broken_reference,
    child_destroyed,
    child_diverges,
    child_recreated,
    child_stalls,
    cluster_busy,
    crd_deleted,
    crd_too_old,
    data_abandoned,
    data_deleted,
    declared_twice,
    denied,
    downtime,
    drift_overwritten,
    duplicate_list_key,
    edit_unseen,
    eviction_blocked,
    field_conflict,
    foreign_object_deleted,
    fresh_install_fails,
    half_applied,
    hook_deletes,
    hook_fails,
    hook_skipped,
    ignored_field,
    immutable_field,
    incompatible_schema,
    input_skipped,
    invalid_after_merge,
    invalid_object,
    kind_miscased,
    left_behind,
    lookup_unanswered,
    lost_in_merge,
    misread_key,
    missing_namespace,
    not_as_declared,
    not_carried_out,
    not_checked,
    not_owned,
    not_readable,
    not_synced,
    null_differs,
    operator_breaks,
    operator_destroys,
    operator_ignores,
    operator_refuses,
    operator_restarts,
    operator_unknown,
    order_differs,
    past_limit,
    pods_refused,
    pods_restart,
    port_unmatched,
    profile_contradicted,
    pruned_field,
    quota_exceeded,
    recreated,
    regenerated_value,
    rehearsal_inconclusive,
    replicas_dropped,
    replicas_reset,
    rollout_held,
    rollout_stuck,
    scrape_lost,
    selector_unmatched,
    server_differs,
    stale_acceptance,
    stale_address,
    stale_config,
    stale_crd,
    stale_default,
    stale_field,
    status_in_manifest,
    unfinished,
    unknown_field,
    unknown_kind,
    unpatchable,
    variable_unresolved,
    version_unserved,
    write_loop,
    write_pruned,
    write_refused,
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Rule> {
        RULES.iter().copied().find(|rule| rule.name == name)
    }

    /// The rule for inputs that were read only in part.
    pub const INPUT_SKIPPED: &'static Rule = &input_skipped::RULE;

    /// The rule for what could not be checked.
    pub const NOT_CHECKED: &'static Rule = &not_checked::RULE;

    /// The rule for a check that was cut off, which leaves the plan without a verdict.
    pub const PAST_LIMIT: &'static Rule = &past_limit::RULE;

    pub(crate) const STALE_ACCEPTANCE: &'static Rule = &stale_acceptance::RULE;

    /// Makes a finding this rule's.
    pub fn raise(&self, mut finding: Finding) -> Finding {
        finding.rule = self.name;
        finding
    }
}

pub(crate) fn check_rehearsal(study: &Study<'_>) -> Vec<Finding> {
    let findings_of = |rule: &&'static Rule| {
        let (rule, found) = (*rule, if let Check::Rehearsed(check) = rule.check { check(study) } else { Vec::new() });
        found.into_iter().map(|finding| rule.raise(finding))
    };
    RULES.iter().flat_map(findings_of).chain(child_restarts::check(study)).collect()
}

pub(crate) fn check(forecast: &Forecast<'_>) -> Vec<Finding> {
    let findings_of = |rule: &&Rule| {
        let found = match rule.check {
            Check::Each(check) => forecast.changes.iter().filter_map(|change| check(forecast, change)).collect(),
            Check::All(check) => check(forecast),
            Check::Rehearsed(_) | Check::Elsewhere => Vec::new(),
        };
        found.into_iter().map(|finding| rule.raise(finding)).collect::<Vec<_>>()
    };
    RULES.par_iter().flat_map_iter(findings_of).collect()
}
