apiVersion: v1
kind: Secret
metadata:
  name: api
data: {token: c2FtcGxl}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: example/app:1.0
          env:
            - name: TOKEN
              valueFrom:
                secretKeyRef: {name: api, key: password}
