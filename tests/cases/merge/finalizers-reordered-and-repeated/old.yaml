apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  finalizers: [example.com/a, example.com/b]

