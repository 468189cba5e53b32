title: 'Harmless: a new env var names a Secret that no input declares'
appliers: [kubectl, helm4]
