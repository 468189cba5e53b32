apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  hard: {requests.memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: example/app:1.0
          resources:
            requests: {memory: 512Mi}
