title: 'Harmless: a forced ConfigMap changes as any other'
appliers:
- argocd
- flux
