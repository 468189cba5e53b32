title: "A quota that comes with a rollout has no room for its first pod"
appliers: [helm4]
harm: [helm4]
