apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    imagePullSecrets: [{}]
    containers: [{name: web, image: example/web:2}]
