apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: worker}
spec: {DRIVERS: [{name: files.example.com, nodeID: worker}]}
