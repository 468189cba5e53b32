apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: h
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}
  metrics:
    - type: Resource
      resource: {name: memory, target: {type: Utilization, averageUtilization: 50}}
