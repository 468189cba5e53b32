apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers:
      - name: web
        image: example/web:1
        restartPolicy: Never
        lifecycle: {stopSignal: SIGINT}
        volumeMounts: [{name: model, mountPath: /model}]
    volumes: [{name: model, image: {reference: example/model:1}}]
