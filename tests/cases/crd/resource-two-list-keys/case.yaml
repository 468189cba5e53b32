title: 'Harmless: entries of a list differ only in a key that has a default'
appliers: [kubectl, server-side]
