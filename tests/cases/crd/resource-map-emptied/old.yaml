apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  labels: {a: b}
  size: 1
