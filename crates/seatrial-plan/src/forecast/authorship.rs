//! Tells what others have written from what earlier updates left behind. A cluster remembers one old manifest at most,
//! so for the rest its field managers are the only witness.

use seatrial_model::apply::Settings;
use seatrial_model::compare::{Difference, comparable, differences};
use seatrial_model::{Author, Authors, Cluster, Schema};

use super::{Change, target};
use crate::report::route::MANAGER;
use crate::report::secrets;

/// Sets `baseline` to the stored object without what others wrote. `stored` is the cluster as it was read.
pub(crate) fn attribute(change: &mut Change<'_>, stored: &Cluster, settings: &Settings) {
    let Some(authors) = stored.authors(&change.id).filter(|_| !change.fresh.is_null()) else { return };
    change.has_our_claim = authors.all().any(|author| author.manager == MANAGER);
    if matches!(change.schema, Schema::Any) {
        return;
    }
    let mut own = change.before.clone();
    for difference in differences(&comparable(&change.before), &comparable(&change.fresh), &change.schema) {
        if !difference.reordered && !difference.left.is_null() && is_anothers(change, &difference, &authors, settings) {
            difference.path.put(&mut own, difference.right);
        }
    }
    change.baseline = own;
}

fn is_anothers(change: &Change<'_>, difference: &Difference, authors: &Authors<'_>, settings: &Settings) -> bool {
    let Difference { path, left, right, .. } = difference;
    let is_applier = |author: &Author<'_>| {
        author.manager == settings.manager()
            || !settings.applier.is_helm() && author.manager == "kubectl-client-side-apply"
    };
    let (owners, was_declared) = (authors.of(path), change.used_to_declare(path));
    // The cluster chooses these, or an autoscaler takes them over from a manifest.
    let is_chosen = matches!(path.last_field(), "replicas" | "storageClassName" | "ingressClassName" | "priority");
    // Whoever wrote it, as `kubectl create` does under a name of its own, the old manifest said so.
    let is_edited = was_declared && change.declares(path) && !change.has_drifted(path);
    if is_edited || target::is_left_hold(change, path) {
        return false;
    } else if change.is_allocated(difference) || is_chosen && !was_declared && !change.declares(path) {
        return true;
    } else if !owners.iter().all(is_applier) {
        return !was_declared || left.as_map().is_none() && left.as_list().is_none();
    } else if !owners.is_empty() || !change.has_drifted(path) {
        return false;
    }
    // Nobody owns it, so the server put it there: through a webhook, or in one of these ways.
    let from_string_data = secrets::is_secret(&change.id)
        && path.is_under("data")
        && authors.all().any(|author| author.applies && is_applier(&author));
    let sticks = matches!(path.last_field(), "serviceAccount" | "serviceAccountName" | "clusterIP");
    !(from_string_data || sticks || !right.is_null())
}
