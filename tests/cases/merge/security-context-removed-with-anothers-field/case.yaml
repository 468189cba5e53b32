title: A security context is removed after someone added to it
drift:
- object: Deployment/app
  manager: someone
  type: strategic
  patch:
    spec:
      template:
        spec:
          containers:
          - name: app
            securityContext: {runAsGroup: 6}
