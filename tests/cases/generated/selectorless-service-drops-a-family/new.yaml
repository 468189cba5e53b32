apiVersion: v1
kind: Service
metadata: {name: db}
spec: {clusterIP: None, ipFamilies: [IPv4]}
