//! Users with limited rights.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use super::{Sandbox, credentials};
use crate::client::{Resource, WriteOptions};

const RBAC: &str = "rbac.authorization.k8s.io/v1";

impl Sandbox {
    /// Adds a user who may do, in all namespaces, only what `rules` allows: a list of RBAC rules, such as
    /// `[{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]`. Returns the user's kubeconfig.
    /// The user is the service account `name` in `kube-system`.
    #[doc(hidden)]
    pub fn add_user(&self, name: &str, rules: &impl Serialize) -> Result<PathBuf> {
        let options = WriteOptions::default();
        let create = |resource: &Resource, mut object: serde_json::Value| {
            object["metadata"] = json!({"name": name});
            self.client.create(&resource.at(Some("kube-system"), name), &object, &options)
        };
        // A right that nothing else grants shows when the authorizer has seen the role.
        let marker = format!("/sandbox-users/{name}");
        let mut rules: Vec<serde_json::Value> = serde_json::from_value(serde_json::to_value(rules)?)?;
        rules.push(json!({"nonResourceURLs": [marker], "verbs": ["get"]}));
        let accounts = Resource::namespaced("v1", "ServiceAccount", "serviceaccounts");
        create(&accounts, json!({}))?;
        create(&Resource::cluster_scoped(RBAC, "ClusterRole", "clusterroles"), json!({"rules": rules}))?;
        let binding = json!({
            "roleRef": {"kind": "ClusterRole", "name": name},
            "subjects": [{"kind": "ServiceAccount", "namespace": "kube-system", "name": name}],
        });
        create(&Resource::cluster_scoped(RBAC, "ClusterRoleBinding", "clusterrolebindings"), binding)?;

        let request = json!({"spec": {"expirationSeconds": 7 * 24 * 3600}});
        let issued =
            self.client.create(&accounts.at(Some("kube-system"), name).subresource("token"), &request, &options)?;
        let token = issued.object["status"]["token"].as_str().context("the server issued no token")?;
        let kubeconfig = credentials::write_kubeconfig(&self.folder, self.port, name, token)?;
        let user = crate::client::Client::connect(Some(&kubeconfig), None)?;
        self.wait_until("kube-apiserver", || user.get_path::<()>(&marker).is_err_and(|error| error.is_not_found()))?;
        Ok(kubeconfig)
    }
}
