apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  a: 2024-01-02
  b: 12:30:45
  c: !!str 12
  d: 2024-01-02T03:04:05Z
  e: =
  f: 1.2.3
  g: 0b2
  1.50: x
  010: y_
