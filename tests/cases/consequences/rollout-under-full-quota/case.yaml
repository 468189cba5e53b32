title: A full quota has no room for the pod that a rollout adds first
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
