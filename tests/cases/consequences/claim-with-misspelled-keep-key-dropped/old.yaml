apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {MODE: live}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: media
  annotations: {helm.sh/resource_policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
