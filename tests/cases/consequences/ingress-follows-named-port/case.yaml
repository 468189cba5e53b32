title: 'Harmless: a Service port changes its number, and the Ingress follows its name'
appliers: [kubectl, helm4]
