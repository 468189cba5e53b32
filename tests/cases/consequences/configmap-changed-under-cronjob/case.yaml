title: 'Harmless: each run of a CronJob reads the changed ConfigMap afresh'
appliers: [kubectl, helm4]
