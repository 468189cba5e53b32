//! Checks of a pod's spec that look at more than one field.

mod annotations;
mod container;
pub(super) mod resources;
mod scheduling;
mod security;
mod spec;
pub(super) mod volume;

pub(super) use annotations::{APPARMOR, check_annotations};

use super::kinds::Check;
use super::selector;

/// The code that checks a type, beyond what the field tables say of it.
pub(super) fn check_for(type_name: &str) -> Option<Check> {
    Some(match type_name {
        "core.v1.PodTemplateSpec" => spec::check_template,
        "core.v1.PodSpec" => spec::check,
        "core.v1.PodDNSConfig" => spec::check_search_domains,
        "core.v1.EnvVar" => container::check_variable,
        "core.v1.EnvFromSource" => |source, write| source.field("prefix").is(container::variable_format(write)),
        "core.v1.ResourceFieldSelector" => container::check_resource_reference,
        "core.v1.SecurityContext" => security::check_privileges,
        "core.v1.SeccompProfile" | "core.v1.AppArmorProfile" => |profile, _| {
            profile.field("localhostProfile").set_only(profile["type"].text() == "Localhost", "with type Localhost");
        },
        "core.v1.Toleration" => scheduling::check_toleration,
        "core.v1.NodeSelector" => scheduling::check_required_values,
        "core.v1.NodeSelectorTerm" => scheduling::check_node_term,
        "core.v1.PodAffinityTerm" => scheduling::check_label_keys,
        "core.v1.TopologySpreadConstraint" => scheduling::check_spread,
        "core.v1.Volume" => volume::check,
        "core.v1.ProjectedVolumeSource" => volume::check_projected_paths,
        "core.v1.ServiceAccountTokenProjection" => volume::check_token_path,
        "core.v1.DownwardAPIVolumeFile" => volume::check_downward_file,
        "core.v1.PersistentVolumeClaimTemplate" => volume::check_claim_template,
        "meta.v1.LabelSelectorRequirement" => |expression, _| selector::check_operands(expression),
        _ => return None,
    })
}

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

/// The containers of a pod's spec, init containers last.
pub(super) fn containers<'a>(spec: &'a super::node::Node<'_>) -> impl Iterator<Item = super::node::Node<'a>> {
    CONTAINER_LISTS.into_iter().flat_map(|list| spec.each(list))
}
