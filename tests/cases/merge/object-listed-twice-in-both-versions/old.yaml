apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {a: "1"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {b: "1"}
