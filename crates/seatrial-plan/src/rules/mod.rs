//! The rules, one file each. A rule reads the forecast and returns findings.

mod child_restarts;
mod divergence;
mod refusal;

pub(crate) mod access_lost;
pub(crate) mod address_lost;
pub(crate) mod amount_mistyped;
pub(crate) mod api_not_served;
pub(crate) mod applier_refused;
pub(crate) mod autoscaler_stalled;
pub(crate) mod broken_reference;
pub(crate) mod child_destroyed;
pub(crate) mod child_diverges;
pub(crate) mod child_recreated;
pub(crate) mod child_stalls;
pub(crate) mod cluster_busy;
pub(crate) mod crd_deleted;
pub(crate) mod crd_too_old;
pub(crate) mod data_abandoned;
pub(crate) mod data_deleted;
pub(crate) mod declared_twice;
pub(crate) mod denied;
pub(crate) mod downtime;
pub(crate) mod drift_overwritten;
pub(crate) mod duplicate_list_key;
pub(crate) mod edit_unseen;
pub(crate) mod eviction_blocked;
pub(crate) mod field_conflict;
pub(crate) mod foreign_object_deleted;
pub(crate) mod fresh_install_fails;
pub(crate) mod half_applied;
pub(crate) mod hook_deletes;
pub(crate) mod hook_fails;
pub(crate) mod hook_skipped;
pub(crate) mod ignored_field;
pub(crate) mod immutable_field;
pub(crate) mod incompatible_schema;
pub(crate) mod input_skipped;
pub(crate) mod invalid_after_merge;
pub(crate) mod invalid_object;
pub(crate) mod kind_miscased;
pub(crate) mod left_behind;
pub(crate) mod lookup_unanswered;
pub(crate) mod lost_in_merge;
pub(crate) mod misread_key;
pub(crate) mod missing_namespace;
pub(crate) mod not_as_declared;
pub(crate) mod not_carried_out;
pub(crate) mod not_checked;
pub(crate) mod not_owned;
pub(crate) mod not_readable;
pub(crate) mod not_synced;
pub(crate) mod null_differs;
pub(crate) mod operator_breaks;
pub(crate) mod operator_destroys;
pub(crate) mod operator_ignores;
pub(crate) mod operator_refuses;
pub(crate) mod operator_restarts;
pub(crate) mod operator_unknown;
pub(crate) mod order_differs;
pub(crate) mod past_limit;
pub(crate) mod pods_refused;
pub(crate) mod pods_restart;
pub(crate) mod port_unmatched;
pub(crate) mod profile_contradicted;
pub(crate) mod pruned_field;
pub(crate) mod quota_exceeded;
pub(crate) mod recreated;
pub(crate) mod regenerated_value;
pub(crate) mod rehearsal_inconclusive;
pub(crate) mod replicas_dropped;
pub(crate) mod replicas_reset;
pub(crate) mod rollout_held;
pub(crate) mod rollout_stuck;
pub(crate) mod scrape_lost;
pub(crate) mod selector_unmatched;
pub(crate) mod server_differs;
pub(crate) mod stale_acceptance;
pub(crate) mod stale_address;
pub(crate) mod stale_config;
pub(crate) mod stale_crd;
pub(crate) mod stale_default;
pub(crate) mod stale_field;
pub(crate) mod status_in_manifest;
pub(crate) mod unfinished;
pub(crate) mod unknown_field;
pub(crate) mod unknown_kind;
pub(crate) mod unpatchable;
pub(crate) mod variable_unresolved;
pub(crate) mod version_unserved;
pub(crate) mod write_loop;
pub(crate) mod write_pruned;
pub(crate) mod write_refused;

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

/// Every rule, by name.
pub const RULES: &[&Rule] = &[
    &access_lost::RULE,
    &address_lost::RULE,
    &amount_mistyped::RULE,
    &api_not_served::RULE,
    &applier_refused::RULE,
    &autoscaler_stalled::RULE,
    &broken_reference::RULE,
    &child_destroyed::RULE,
    &child_diverges::RULE,
    &child_recreated::RULE,
    &child_stalls::RULE,
    &cluster_busy::RULE,
    &crd_deleted::RULE,
    &crd_too_old::RULE,
    &data_abandoned::RULE,
    &data_deleted::RULE,
    &declared_twice::RULE,
    &denied::RULE,
    &downtime::RULE,
    &drift_overwritten::RULE,
    &duplicate_list_key::RULE,
    &edit_unseen::RULE,
    &eviction_blocked::RULE,
    &field_conflict::RULE,
    &foreign_object_deleted::RULE,
    &fresh_install_fails::RULE,
    &half_applied::RULE,
    &hook_deletes::RULE,
    &hook_fails::RULE,
    &hook_skipped::RULE,
    &ignored_field::RULE,
    &immutable_field::RULE,
    &incompatible_schema::RULE,
    &input_skipped::RULE,
    &invalid_after_merge::RULE,
    &invalid_object::RULE,
    &kind_miscased::RULE,
    &left_behind::RULE,
    &lookup_unanswered::RULE,
    &lost_in_merge::RULE,
    &misread_key::RULE,
    &missing_namespace::RULE,
    &not_as_declared::RULE,
    &not_carried_out::RULE,
    &not_checked::RULE,
    &not_owned::RULE,
    &not_readable::RULE,
    &not_synced::RULE,
    &null_differs::RULE,
    &operator_breaks::RULE,
    &operator_destroys::RULE,
    &operator_ignores::RULE,
    &operator_refuses::RULE,
    &operator_restarts::RULE,
    &operator_unknown::RULE,
    &order_differs::RULE,
    &past_limit::RULE,
    &pods_refused::RULE,
    &pods_restart::RULE,
    &port_unmatched::RULE,
    &profile_contradicted::RULE,
    &pruned_field::RULE,
    &quota_exceeded::RULE,
    &recreated::RULE,
    &regenerated_value::RULE,
    &rehearsal_inconclusive::RULE,
    &replicas_dropped::RULE,
    &replicas_reset::RULE,
    &rollout_held::RULE,
    &rollout_stuck::RULE,
    &scrape_lost::RULE,
    &selector_unmatched::RULE,
    &server_differs::RULE,
    &stale_acceptance::RULE,
    &stale_address::RULE,
    &stale_config::RULE,
    &stale_crd::RULE,
    &stale_default::RULE,
    &stale_field::RULE,
    &status_in_manifest::RULE,
    &unfinished::RULE,
    &unknown_field::RULE,
    &unknown_kind::RULE,
    &unpatchable::RULE,
    &variable_unresolved::RULE,
    &version_unserved::RULE,
    &write_loop::RULE,
    &write_pruned::RULE,
    &write_refused::RULE,
];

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
