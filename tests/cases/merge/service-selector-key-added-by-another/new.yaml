apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {a: c}
  ports: [{port: 80}]
