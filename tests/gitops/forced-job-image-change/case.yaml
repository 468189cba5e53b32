title: A forced Job changes its image
appliers:
- argocd
- flux
