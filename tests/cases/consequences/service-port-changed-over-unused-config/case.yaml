title: "Harmless: only a stored ConfigMap that nothing uses has the old address"
appliers: [helm4]
