apiVersion: example.com/v1
kind: Store
metadata:
  name: orders
  annotations: {team: billing}
spec:
  replicas: 3
  version: "7.2"
  memory: 1024Mi
  cacheEntries: 5000
