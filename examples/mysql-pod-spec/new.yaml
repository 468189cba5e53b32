apiVersion: mysql.oracle.com/v2
kind: InnoDBCluster
metadata:
  name: shop
spec:
  secretName: shop-root
  instances: 3
  tlsUseSelfSigned: true
  podSpec:
    containers:
      - name: mysql
        resources:
          requests: {cpu: "2", memory: 4Gi}
  datadirVolumeClaimTemplate:
    spec:
      resources:
        requests: {storage: 20Gi}
