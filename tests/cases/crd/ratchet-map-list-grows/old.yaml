apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  pools:
  - {name: a, size: 9}
