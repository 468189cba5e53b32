title: 'Harmless: a Secret changes in a key that no env var reads'
appliers: [kubectl, helm4]
