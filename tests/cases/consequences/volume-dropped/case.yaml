title: Helm deletes a dropped PersistentVolume whose reclaim policy is Delete
appliers: [helm4]
harm: [helm4]
