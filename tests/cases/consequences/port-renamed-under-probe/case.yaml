title: A container port is renamed, and the readiness probe still names the old one
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
