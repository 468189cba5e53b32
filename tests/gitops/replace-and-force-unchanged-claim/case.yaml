title: Replace and Force recreate a claim that did not change
appliers:
- argocd
harm:
- argocd
