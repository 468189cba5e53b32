title: An autoscaler is added while the manifest still declares replicas
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
