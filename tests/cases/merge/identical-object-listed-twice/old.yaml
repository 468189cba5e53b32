apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {a: b}
