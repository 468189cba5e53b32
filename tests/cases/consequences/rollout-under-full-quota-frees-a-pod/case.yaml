title: Harmless rollout under a full quota, which takes a pod away first
appliers: [kubectl, helm4]
