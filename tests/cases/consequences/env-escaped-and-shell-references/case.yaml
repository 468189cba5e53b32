title: 'Harmless: an escaped reference and a shell substitution need no variable'
appliers: [kubectl, helm4]
