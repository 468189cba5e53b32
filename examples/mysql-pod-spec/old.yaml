apiVersion: mysql.oracle.com/v2
kind: InnoDBCluster
metadata:
  name: shop
spec:
  secretName: shop-root
  instances: 3
  tlsUseSelfSigned: true
