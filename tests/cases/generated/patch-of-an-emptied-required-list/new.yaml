apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: sample
spec:
  drivers:
    - name: disk.example.com
      nodeID: worker
