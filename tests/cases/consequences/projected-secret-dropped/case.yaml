title: Helm deletes a dropped Secret that a projected volume still reads
appliers: [kubectl, helm4]
harm: [helm4]
