apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    argocd.argoproj.io/sync-options: Force=true
    kustomize.toolkit.fluxcd.io/force: enabled
spec:
  clusterIP: None
  ports:
  - port: 80
