title: A container is renamed after someone set a field in it
drift:
- object: Deployment/app
  manager: someone
  type: strategic
  patch:
    spec:
      template:
        spec:
          containers:
          - {name: app, workingDir: /x}
