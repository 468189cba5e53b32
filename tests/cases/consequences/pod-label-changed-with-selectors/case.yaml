title: 'Harmless: a pod label changes together with every selector of it'
appliers: [kubectl, helm4]
