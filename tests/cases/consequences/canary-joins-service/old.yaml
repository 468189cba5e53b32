apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, part: shop}
    spec:
      containers:
        - name: app
          image: example/app:1.0
          ports:
            - containerPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {part: shop}
  ports:
    - {port: 80, targetPort: 8080}
