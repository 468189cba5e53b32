title: A memory limit is raised to 512m, which is half a byte
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
