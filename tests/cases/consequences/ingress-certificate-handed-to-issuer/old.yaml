apiVersion: v1
kind: Secret
metadata:
  name: web-tls
data: {token: c2FtcGxl}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  tls:
    - secretName: web-tls
  defaultBackend:
    service:
      name: web
      port: {number: 80}
