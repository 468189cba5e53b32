apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: worker}
spec: {driver: gpu.example.com, nodeName: worker, pool: {name: worker, resourceSliceCount: 1}}
