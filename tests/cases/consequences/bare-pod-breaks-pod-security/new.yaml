apiVersion: v1
kind: Pod
metadata:
  name: plain
  namespace: guarded
spec:
  containers:
    - {name: app, image: 'example/app:1.0'}
---
apiVersion: v1
kind: Pod
metadata:
  name: probe
  namespace: guarded
spec:
  hostNetwork: true
  containers:
    - {name: app, image: 'example/app:1.0'}
