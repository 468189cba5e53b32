//! Objects on a cluster that Argo CD or Flux applies.

use super::site::Site;
use crate::support::config_map;

#[test]
fn a_controller_is_recognised_and_not_overruled() {
    for (applier, mark) in [
        ("flux", "{metadata: {labels: {kustomize.toolkit.fluxcd.io/name: apps}}}"),
        ("argocd", "{metadata: {annotations: {argocd.argoproj.io/tracking-id: 'shop:/ConfigMap:shop/settings'}}}"),
    ] {
        let site = Site::new("kubectl", &["a", "b"].map(|mode| config_map("settings", &format!("mode: {mode}"))));
        site.edit("v1/ConfigMap", "settings", mark);
        assert_eq!(site.expect(0, "plan -o json").json()["applier"].text(), applier);
        assert!(site.expect(2, "apply --yes").err.contains("would undo the update"));
        assert_eq!(site.get("v1/ConfigMap", "settings").at("data.mode").text(), "a");
    }
}
