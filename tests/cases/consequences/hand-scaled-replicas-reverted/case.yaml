title: A count that was raised by hand is put back by a client-side patch, and conflicts under server-side apply
drift:
- object: Deployment/web
  manager: kube-controller-manager
  subresource: scale
  patch:
    spec: {replicas: 8}
harm: [kubectl, helm3]
