apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {MODE: live}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: archive
spec:
  persistentVolumeReclaimPolicy: Delete
  accessModes: [ReadWriteOnce]
  capacity: {storage: 5Gi}
  csi: {driver: disk.example.com, volumeHandle: disk-1}
