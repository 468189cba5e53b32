title: A container renames the port that a PodMonitor scrapes
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
