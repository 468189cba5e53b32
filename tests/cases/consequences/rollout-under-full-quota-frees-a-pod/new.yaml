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
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 1}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: example/app:1.1
          resources:
            requests: {memory: 512Mi}
