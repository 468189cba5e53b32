title: A resource comes before its new CRD
appliers:
- argocd
- flux
