apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: app
spec:
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
        - name: app
          image: example/app:2.0
