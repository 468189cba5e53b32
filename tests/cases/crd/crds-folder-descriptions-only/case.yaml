title: 'Harmless: a CRD in crds/ changes only its descriptions'
appliers: [helm3, helm4]
