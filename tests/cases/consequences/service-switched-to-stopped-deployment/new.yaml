apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: example/app:1.0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: green
spec:
  replicas: 0
  selector:
    matchLabels: {app: green}
  template:
    metadata:
      labels: {app: green}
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
  selector: {app: green}
  ports:
    - {port: 80, targetPort: 8080}
