title: Helm's keep policy does not stop pruning
appliers:
- argocd
- flux
harm:
- argocd
- flux
