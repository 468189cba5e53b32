apiVersion: v1
kind: ResourceQuota
metadata:
  name: q
spec:
  hard:
    pods: '8'
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: h
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  minReplicas: 8
  maxReplicas: 8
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
        image: a:2
        resources:
          requests:
            cpu: '1'
