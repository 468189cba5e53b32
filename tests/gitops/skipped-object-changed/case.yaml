title: An object is changed and marked to be skipped
appliers:
- argocd
- flux
harm:
- argocd
- flux
