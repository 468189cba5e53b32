apiVersion: v1
kind: Namespace
metadata:
  name: guarded
  labels:
    pod-security.kubernetes.io/enforce: baseline
