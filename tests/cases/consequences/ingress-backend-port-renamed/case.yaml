title: A Service port is renamed, and the Ingress still names the old one
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
