apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  labels: {a: b, c: d}

