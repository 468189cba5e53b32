apiVersion: v1
kind: Service
metadata:
  name: sample
spec:
  clusterIP: None
  ports:
    - name: http
      port: 80
      targetPort: 8080
  selector:
    app: mq
