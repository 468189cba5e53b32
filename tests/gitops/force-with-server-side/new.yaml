apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  annotations:
    argocd.argoproj.io/sync-options: Force=true,ServerSideApply=true
data:
  mode: '2'
