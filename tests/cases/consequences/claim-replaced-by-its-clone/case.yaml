title: 'Harmless: the pods move to a clone of their claim'
appliers: [kubectl, helm4]
