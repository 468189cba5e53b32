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
          ports:
            - {name: web, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /ready, port: http}
