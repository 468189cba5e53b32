apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations: {cert-manager.io/cluster-issuer: public}
spec:
  tls:
    - secretName: web-tls
  defaultBackend:
    service:
      name: web
      port: {number: 80}
