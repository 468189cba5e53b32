title: A minAvailable of 70% rounds up to all three pods
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
