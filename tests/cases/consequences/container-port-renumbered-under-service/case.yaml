title: A container port changes its number, and the Service still targets the old one
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
