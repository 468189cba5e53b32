title: A replaced Deployment loses its scale
appliers:
- argocd
drift:
- object: Deployment/web
  manager: autoscaler
  patch:
    spec:
      replicas: 5
