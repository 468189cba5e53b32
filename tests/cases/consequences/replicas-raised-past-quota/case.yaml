title: A third replica does not fit in the quota
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
