title: 'Harmless: a maxUnavailable of 10% rounds up to one of three pods'
appliers: [kubectl, helm4]
