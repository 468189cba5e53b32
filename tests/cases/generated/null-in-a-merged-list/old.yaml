apiVersion: v1
kind: Node
metadata:
  name: sample
spec:
  podCIDRs:
    - 192.0.2.0/24
