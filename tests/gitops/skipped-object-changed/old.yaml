apiVersion: v1
kind: ConfigMap
metadata:
  name: a
data:
  mode: '1'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
data:
  mode: '1'
