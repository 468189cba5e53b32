title: A Service changes the port that an address in an env var names
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
