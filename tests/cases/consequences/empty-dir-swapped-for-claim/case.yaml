title: 'Harmless: an emptyDir is swapped for a new claim'
appliers: [kubectl, helm4]
