title: A Service moves its selector to a Deployment that is scaled to zero
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
