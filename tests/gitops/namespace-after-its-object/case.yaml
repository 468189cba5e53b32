title: A new namespace is declared after its object
appliers:
- argocd
