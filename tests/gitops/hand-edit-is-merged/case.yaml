title: A field that kubectl added stays under the merge policy
appliers:
- flux
drift:
- object: Deployment/web
  manager: kubectl-edit
  patch:
    spec:
      minReadySeconds: 9
