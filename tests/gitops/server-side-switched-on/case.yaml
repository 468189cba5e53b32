title: An object goes server-side and drops a field
appliers:
- argocd
