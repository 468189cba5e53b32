title: A binding changes its role
appliers:
- argocd
- flux
