apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  finalizers: [example.com/b, example.com/a, example.com/b]

