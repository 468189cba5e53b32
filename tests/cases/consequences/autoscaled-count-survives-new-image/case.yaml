title: 'Harmless: a manifest without replicas leaves the autoscaled count alone'
drift:
- object: Deployment/web
  manager: kube-controller-manager
  subresource: scale
  patch:
    spec: {replicas: 8}
