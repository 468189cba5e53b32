title: Removing a version that was never the storage version is accepted
appliers: [kubectl, helm4]
