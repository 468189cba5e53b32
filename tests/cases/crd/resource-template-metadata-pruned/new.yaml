apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  template:
    image: a
    metadata:
      labels: {a: b}
