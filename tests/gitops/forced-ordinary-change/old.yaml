apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  annotations:
    argocd.argoproj.io/sync-options: Force=true
    kustomize.toolkit.fluxcd.io/force: enabled
data:
  mode: '1'
