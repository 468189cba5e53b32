title: 'Harmless: a ServiceAccount is renamed in its pods and its binding alike'
appliers: [kubectl, helm4]
