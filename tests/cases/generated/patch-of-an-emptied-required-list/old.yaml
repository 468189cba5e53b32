apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: sample
spec:
  drivers:
    - allocatable: {}
      name: disk.example.com
      nodeID: worker
