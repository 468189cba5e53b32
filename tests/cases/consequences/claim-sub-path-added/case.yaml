title: A subPath added to the mount of a claim hides the data that lies at its root
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
