title: An API version is gone
appliers:
- argocd
- flux
