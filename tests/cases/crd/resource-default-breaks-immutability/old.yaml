apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec: {mode: safe, size: 1}
