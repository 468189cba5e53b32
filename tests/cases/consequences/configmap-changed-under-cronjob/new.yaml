apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {MODE: test}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: example/report:1.0
              envFrom:
                - configMapRef: {name: settings}
