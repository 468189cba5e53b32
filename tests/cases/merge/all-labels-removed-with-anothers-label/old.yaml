apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  labels: {a: b}
  annotations: {c: d}

