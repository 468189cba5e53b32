apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  extra:
    a: 1
    b: {c: 2}
