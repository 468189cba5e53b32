apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, tier: edge}
    spec:
      containers:
        - name: app
          image: example/app:1.0
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {tier: edge}
  ports:
    - {port: 80, targetPort: 8080}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector:
    matchLabels: {tier: edge}
