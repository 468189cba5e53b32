apiVersion: v1
kind: ResourceQuota
metadata:
  name: q
spec:
  hard:
    pods: '4'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: c
        image: a:1
        resources:
          requests:
            cpu: '1'
