title: 'Harmless: a CRD gains an optional field, a short name and a column'
appliers: [kubectl, helm4]
