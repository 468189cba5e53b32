apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  annotations:
    argocd.argoproj.io/hook: Skip
    kustomize.toolkit.fluxcd.io/ssa: Ignore
data:
  mode: '2'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
data:
  mode: '1'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: c
  annotations:
    argocd.argoproj.io/hook: Skip
    kustomize.toolkit.fluxcd.io/ssa: Ignore
data:
  mode: '1'
