apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  clusterIP: ""
  ports: [{port: 80}]
