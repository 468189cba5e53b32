apiVersion: example.com/v1
kind: Store
metadata:
  name: orders
  annotations: {team: billing}
spec:
  replicas: 2
  version: "7.0"
  memory: 512Mi
  cacheEntries: 1000
