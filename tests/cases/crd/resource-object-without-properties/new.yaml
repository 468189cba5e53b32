apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  size: 1
  config: {level: debug}
