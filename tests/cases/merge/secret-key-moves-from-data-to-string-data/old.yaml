apiVersion: v1
kind: Secret
metadata:
  name: s
data: {a: YQ==, b: YQ==}
