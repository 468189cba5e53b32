apiVersion: v1
kind: Service
metadata:
  name: backend
  labels:
    app: web
spec:
  selector:
    app: web
  ports:
  - name: http
    port: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nginx
data:
  conf: 'upstream backend { server backend:8080; }

    server { location / { proxy_pass http://backend; } }'
