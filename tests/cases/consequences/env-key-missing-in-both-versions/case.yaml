title: 'Harmless: a key that was missing before is still missing, and the replicas change'
appliers: [kubectl, helm4]
