apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {MODE: live}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
