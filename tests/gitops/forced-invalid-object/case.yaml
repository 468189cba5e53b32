title: A forced Deployment becomes invalid
appliers:
- argocd
- flux
