title: Force and server-side apply are both set
appliers:
- argocd
