title: "Harmless: a suspended CronJob starts no pod"
appliers: [helm4]
