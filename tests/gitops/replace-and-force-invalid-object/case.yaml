title: Replace and Force delete what cannot be created
appliers:
- argocd
