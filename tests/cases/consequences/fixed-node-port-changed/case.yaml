title: A fixed node port changes, and the old one closes
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
