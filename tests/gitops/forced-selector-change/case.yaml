title: A forced Deployment changes its selector
appliers:
- argocd
- flux
harm:
- argocd
- flux
