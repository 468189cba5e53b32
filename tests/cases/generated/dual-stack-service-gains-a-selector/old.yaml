apiVersion: v1
kind: Service
metadata:
  name: sample
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
    - name: http
      port: 80
      targetPort: 8080
