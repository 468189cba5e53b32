apiVersion: v1
kind: ConfigMap
metadata:
  name: a
data:
  mode: '2'
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1
