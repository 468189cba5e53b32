apiVersion: example.com/v1
kind: Widget
metadata: {name: main}
spec:
  ports:
  - {port: 53}
  - {port: 53, protocol: UDP}
