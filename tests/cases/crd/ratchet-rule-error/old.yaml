apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  disk: {a: 1}
  zone: a
