title: A dropped claim has pruning switched off
appliers:
- argocd
- flux
