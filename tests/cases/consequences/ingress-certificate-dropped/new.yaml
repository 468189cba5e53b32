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
