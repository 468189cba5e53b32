title: An image pull secret is renamed, and the pods still name the old one
appliers: [kubectl, helm4]
harm: [helm4]
