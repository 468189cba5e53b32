title: Reconciliation was switched off on the stored object
appliers:
- flux
harm:
- flux
drift:
- object: ConfigMap/a
  manager: kubectl-annotate
  patch:
    metadata:
      annotations:
        kustomize.toolkit.fluxcd.io/reconcile: disabled
