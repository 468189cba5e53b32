apiVersion: v1
kind: ConfigMap
metadata:
  name: conf

---
apiVersion: v1
kind: ConfigMap
metadata:
  name: two
  annotations: {helm.sh/hook: pre-upgrade}

