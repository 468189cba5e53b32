title: A dropped claim is pruned
appliers:
- argocd
- flux
harm:
- argocd
- flux
