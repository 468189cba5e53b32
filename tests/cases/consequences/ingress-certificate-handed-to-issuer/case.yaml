title: 'Harmless: a certificate Secret is dropped as the Ingress asks cert-manager for one'
appliers: [helm4]
