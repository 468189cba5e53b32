apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      volumes:
        - {name: v, emptyDir: {}}
        - {name: v, configMap: {name: c}}
      containers:
        - name: app
          image: example/app:1.0
