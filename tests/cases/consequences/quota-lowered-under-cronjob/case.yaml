title: "A quota is lowered below a CronJob's pod"
appliers: [helm4]
harm: [helm4]
