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
    port: 80
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nginx
data:
  conf: 'upstream backend { server backend:80; }

    server { location / { proxy_pass http://backend; } }'
