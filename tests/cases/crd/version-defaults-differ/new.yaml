apiVersion: example.com/v2
kind: Widget
metadata: {name: main}
spec: {tier: b}
