title: Pruning comes last, and a refusal comes first
appliers:
- argocd
