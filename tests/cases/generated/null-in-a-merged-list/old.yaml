apiVersion: v1
kind: Service
metadata: {name: web, finalizers: [example.com/hold]}
spec: {ports: [{port: 80}]}
