apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 2.0
  progressDeadlineSeconds: 6_00
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
        - name: app
          image: example/app:1.0
          ports: [{containerPort: 0x1F90}]
