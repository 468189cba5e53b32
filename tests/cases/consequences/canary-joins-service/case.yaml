title: 'Harmless: a canary with the same port joins a Service'
appliers: [kubectl, helm4]
