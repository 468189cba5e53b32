apiVersion: v1
kind: ConfigMap
metadata:
  name: early
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
data:
  mode: '1'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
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
  mode: '1'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dropped-early
  annotations:
    argocd.argoproj.io/sync-wave: '-1'
data:
  mode: '1'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dropped-late
  annotations:
    argocd.argoproj.io/sync-wave: '1'
data:
  mode: '1'
