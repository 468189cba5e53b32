title: A dropped CRD is pruned by Flux alone
appliers:
- argocd
- flux
