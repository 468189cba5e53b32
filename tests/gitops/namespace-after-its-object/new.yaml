apiVersion: v1
kind: ConfigMap
metadata:
  name: a
data:
  mode: '1'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
  namespace: late-argocd
data:
  mode: '1'
---
apiVersion: v1
kind: Namespace
metadata:
  name: late-argocd
  annotations:
    argocd.argoproj.io/sync-wave: '2'
