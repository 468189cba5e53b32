title: A custom resource gains a field that its CRD lacks
appliers:
- argocd
- flux
harm:
- argocd
