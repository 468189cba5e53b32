apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: other
data: {a: null}
