apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
        - name: app
          image: example/app:1.0
          resources:
            limits: {cpu: "1.500", memory: "+1Gi", ephemeral-storage: "12e6"}
            requests: {cpu: 0.0001, memory: 1e6, ephemeral-storage: "1.000k"}
