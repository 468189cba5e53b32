apiVersion: v1
kind: Secret
metadata:
  name: registry
data: {token: c2FtcGxl}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      imagePullSecrets:
        - name: registry
      containers:
        - name: app
          image: example/app:1.0
