title: 'Harmless: a container port and the targetPort change together'
appliers: [kubectl, helm4]
