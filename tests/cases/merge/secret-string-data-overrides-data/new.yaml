apiVersion: v1
kind: Secret
metadata:
  name: s
data: {a: Yg==}
stringData: {a: c}
