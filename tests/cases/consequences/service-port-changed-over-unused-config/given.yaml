apiVersion: v1
kind: ConfigMap
metadata:
  name: c-0
data:
  u: web:80
