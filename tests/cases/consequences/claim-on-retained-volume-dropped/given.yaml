apiVersion: v1
kind: PersistentVolume
metadata:
  name: media
spec:
  persistentVolumeReclaimPolicy: Retain
  accessModes: [ReadWriteOnce]
  capacity: {storage: 5Gi}
  csi: {driver: disk.example.com, volumeHandle: disk-1}
