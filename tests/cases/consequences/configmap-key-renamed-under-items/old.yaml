apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {app.conf: a}
---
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
      volumes:
        - name: data
          configMap:
            name: settings
            items:
              - {key: app.conf, path: app.conf}
      containers:
        - name: app
          image: example/app:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
