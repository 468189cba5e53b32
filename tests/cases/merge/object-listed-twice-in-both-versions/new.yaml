apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {a: "2"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {b: "2"}
