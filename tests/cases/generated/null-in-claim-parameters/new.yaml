apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu}
spec: {devices: {config: [{opaque: {driver: gpu.example.com, parameters: {sharing: null}}}]}}
