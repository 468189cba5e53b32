apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-store-db
spec:
  serviceName: store
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
  selector:
    matchLabels: {app: shop-store-db}
  template:
    metadata:
      labels: {app: shop-store-db}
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
  name: shop-store-queue
spec:
  serviceName: store
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
  selector:
    matchLabels: {app: shop-store-queue}
  template:
    metadata:
      labels: {app: shop-store-queue}
    spec:
      containers:
        - name: app
          image: example/queue:1.0
          volumeMounts:
            - {name: data, mountPath: /data}
