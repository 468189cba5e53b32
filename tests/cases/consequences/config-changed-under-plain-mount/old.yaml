apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {MODE: live}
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
          configMap: {name: settings}
      containers:
        - name: app
          image: example/app:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
