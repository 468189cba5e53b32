title: 'Harmless: a Role and its binding are dropped together'
appliers: [helm4]
