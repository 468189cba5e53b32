title: Harmless renaming of a port in the Service and its ServiceMonitor
appliers: [kubectl, helm4]
