apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: general}
provisioner: disk.example.com
parameters: {}
allowVolumeExpansion: true
