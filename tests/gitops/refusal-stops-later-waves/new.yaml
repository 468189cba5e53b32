apiVersion: v1
kind: ConfigMap
metadata:
  name: early
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
data:
  mode: '2'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - name: app
        image: web:1
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: late
  annotations:
    argocd.argoproj.io/sync-wave: '1'
data:
  mode: '2'
