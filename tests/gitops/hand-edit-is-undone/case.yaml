title: A field that kubectl added is removed by Flux alone
appliers:
- argocd
- flux
drift:
- object: Deployment/web
  manager: kubectl-edit
  patch:
    spec:
      minReadySeconds: 9
