apiVersion: v1
kind: ConfigMap
metadata:
  name: two
data: {a: b, x: z}
