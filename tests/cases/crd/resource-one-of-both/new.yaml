apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec: {gcs: b}
