apiVersion: v1
kind: ServiceAccount
metadata:
  name: s
secrets: [{name: a}]
