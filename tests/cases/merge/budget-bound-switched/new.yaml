apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: b
spec:
  maxUnavailable: 25%
  selector:
    matchLabels: {a: b}
