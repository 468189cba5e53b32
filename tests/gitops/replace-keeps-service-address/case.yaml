title: 'Harmless: a replaced Service keeps its address'
appliers:
- argocd
