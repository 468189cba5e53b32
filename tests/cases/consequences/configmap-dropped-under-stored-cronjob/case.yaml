title: Helm deletes a dropped ConfigMap that a CronJob outside the release reads
appliers: [helm4]
harm: [helm4]
