apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: b
spec:
  minAvailable: 1
  selector:
    matchLabels: {a: b}
