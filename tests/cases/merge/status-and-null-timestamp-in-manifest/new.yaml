apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  creationTimestamp: null
spec:
  strategy: {}
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
      creationTimestamp: null
    spec:
      containers:
        - name: app
          image: example/app:1.0
          resources: {}
status: {}
