title: 'Harmless: a targetPort number works without a declared container port'
appliers: [kubectl, helm4]
