apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  tags: [a, a]
  size: 1
