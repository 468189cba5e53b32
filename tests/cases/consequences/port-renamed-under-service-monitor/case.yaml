title: A Service renames the port that its ServiceMonitor scrapes
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
