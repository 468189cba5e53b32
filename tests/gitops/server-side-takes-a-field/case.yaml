title: Server-side apply takes a field from another manager
appliers:
- argocd
- flux
drift:
- object: Deployment/web
  manager: autoscaler
  patch:
    spec:
      replicas: 5
