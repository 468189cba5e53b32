apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  pools:
  - {name: b, size: 1}
  - {name: a, size: 9}
