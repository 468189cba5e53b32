title: 'Harmless: a claim is mounted at another path'
appliers: [kubectl, helm4]
