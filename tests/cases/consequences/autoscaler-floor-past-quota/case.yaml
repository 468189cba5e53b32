title: "A new autoscaler's floor is above the quota"
appliers: [helm4]
harm: [helm4]
