title: 'Harmless: a CPU limit stands in for the request that an autoscaler needs'
appliers: [kubectl, helm4]
