//! What one sandbox of a rehearsal is asked to do.

use std::path::PathBuf;
use std::time::Duration;

use seatrial_model::Value;
use seatrial_model::observed::Nudges;
use serde::{Deserialize, Serialize};

/// Steps to take in a clean sandbox, watching an operator after each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The Kubernetes minor; `None` takes whichever the user has.
    pub kube_version: Option<String>,
    pub applier: Applier,
    /// The namespace of manifests that name none.
    pub namespace: String,
    /// Objects that the sandbox holds before the first step.
    pub state: Vec<Value>,
    pub steps: Vec<Step>,
    pub nudges: Nudges,
    /// How long nothing new must happen, at the least, before a step counts as settled.
    pub quiet: Duration,
    /// The limit on all the steps together.
    pub time_limit: Duration,
}

/// The program that applies manifests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Applier {
    pub program: PathBuf,
    /// The Helm release; `None` for kubectl.
    pub release: Option<String>,
    /// More flags for `kubectl apply` or `helm upgrade`.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// What to show while it runs.
    pub label: String,
    pub change: Change,
    /// A shell command to run as the operator from this step on, in place of any earlier one.
    pub operator: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    /// Runs the applier.
    Apply {
        manifests: Vec<Value>,
        /// What a chart has in its `crds/` folder.
        chart_crds: Vec<Value>,
        /// Objects to delete afterwards, as `kubectl apply --prune` would.
        prune: Vec<Value>,
    },
    /// Sends each as a JSON merge patch to the object that it names, or creates that object.
    Edit(Vec<Value>),
}

impl Job {
    /// Every object that the state or a step names.
    pub(super) fn given(&self) -> impl Iterator<Item = &Value> {
        let declared = self.steps.iter().flat_map(|step| match &step.change {
            Change::Apply { manifests, chart_crds, .. } => [manifests.as_slice(), chart_crds],
            Change::Edit(patches) => [patches.as_slice(), &[]],
        });
        self.state.iter().chain(&self.nudges.objects).chain(declared.flatten())
    }
}
