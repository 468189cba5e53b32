title: One object is refused, one changed and one dropped
appliers:
- argocd
- flux
