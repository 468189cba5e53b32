title: A new CRD is in a later wave than its resource
appliers:
- argocd
