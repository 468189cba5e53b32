title: 'Harmless: a CRD and its resource drop a field in one update'
appliers: [kubectl, helm3]
drift:
- object: Widget/main
  manager: admin
  patch:
    metadata:
      labels: {team: a}
