title: "A CronJob's pod grows past the whole quota"
appliers: [helm4]
harm: [helm4]
