apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  template: {apiVersion: v1, kind: Pod}
