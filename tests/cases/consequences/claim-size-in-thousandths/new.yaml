apiVersion: v1
kind: ConfigMap
metadata:
  name: x
data: {}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: p
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 500m
