apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  annotations:
    kustomize.toolkit.fluxcd.io/ssa: IfNotPresent
data:
  mode: '2'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
  annotations:
    kustomize.toolkit.fluxcd.io/ssa: IfNotPresent
data:
  mode: '1'
