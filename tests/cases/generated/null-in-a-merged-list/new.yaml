apiVersion: v1
kind: Node
metadata:
  name: sample
spec:
  podCIDRs:
    - null
