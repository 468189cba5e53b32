apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data: {a: null, b: "1"}
