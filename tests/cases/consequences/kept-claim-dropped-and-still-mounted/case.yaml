title: 'Harmless: a claim with the keep policy leaves the release, and the pods go on mounting it'
appliers: [helm4]
