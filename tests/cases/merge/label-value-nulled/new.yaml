apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  labels: {a: null, c: d}

