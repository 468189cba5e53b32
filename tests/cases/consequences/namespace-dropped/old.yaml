apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {MODE: live}
---
apiVersion: v1
kind: Namespace
metadata:
  name: dropped-by-release
