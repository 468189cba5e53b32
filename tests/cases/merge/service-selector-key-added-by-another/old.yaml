apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {a: b}
  ports: [{port: 80}]
