apiVersion: v1
kind: Service
metadata: {name: web, finalizers: [null]}
spec: {ports: [{port: 80}]}
