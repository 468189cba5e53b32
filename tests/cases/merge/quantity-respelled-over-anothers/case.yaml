title: A limit that another manager set is declared in another spelling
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
            resources:
              limits: {cpu: 500m}
