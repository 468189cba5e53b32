apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-db
spec:
  serviceName: store
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
  selector:
    matchLabels: {app: shop-db}
  template:
    metadata:
      labels: {app: shop-db}
    spec:
      containers:
        - name: app
          image: example/db:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-queue
spec:
  serviceName: store
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
  selector:
    matchLabels: {app: shop-queue}
  template:
    metadata:
      labels: {app: shop-queue}
    spec:
      containers:
        - name: app
          image: example/queue:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
