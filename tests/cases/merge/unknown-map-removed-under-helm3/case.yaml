title: 'Harmless: a misspelled block is removed'
appliers: [helm3]
