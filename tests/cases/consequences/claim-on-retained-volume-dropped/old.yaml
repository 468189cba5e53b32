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
spec:
  volumeName: media
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
