apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: b
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {a: b, c: d}
