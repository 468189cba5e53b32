apiVersion: v1
kind: ResourceQuota
metadata:
  name: q
spec:
  hard:
    requests.cpu: '4'
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: job
spec:
  schedule: '* * * * *'
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app: job
        spec:
          containers:
          - name: c
            image: a:1
            resources:
              requests:
                cpu: '1'
          restartPolicy: Never
