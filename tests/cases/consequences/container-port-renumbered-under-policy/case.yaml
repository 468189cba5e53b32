title: A container port changes its number, and the network policy allows only the old one
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
