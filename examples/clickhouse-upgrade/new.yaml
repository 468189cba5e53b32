apiVersion: apps/v1
kind: Deployment
metadata:
  name: clickhouse-operator
  namespace: kube-system
spec:
  selector:
    matchLabels: {app: clickhouse-operator}
  template:
    metadata:
      labels: {app: clickhouse-operator}
    spec:
      containers:
        - name: operator
          image: altinity/clickhouse-operator:0.17.0
