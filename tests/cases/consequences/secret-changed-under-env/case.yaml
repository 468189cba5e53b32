title: A Secret key that an env var reads changes, and no pod restarts
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
