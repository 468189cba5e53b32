apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  selector: {a: c}
