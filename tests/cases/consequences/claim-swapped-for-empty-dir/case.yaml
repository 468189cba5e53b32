title: A claim is swapped for an emptyDir, so the pods start empty
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
