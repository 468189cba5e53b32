title: 'Harmless: removing replicas: 1 for an autoscaler changes no count'
appliers: [kubectl, helm4]
