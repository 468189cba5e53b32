title: A Service loses its selector, and nothing else gives it endpoints
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
