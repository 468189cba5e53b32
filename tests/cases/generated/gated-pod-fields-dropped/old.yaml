apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers: [{name: web, image: example/web:1}]
