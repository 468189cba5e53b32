title: kubectl leaves a renamed budget behind, and a pod with two budgets cannot be evicted
appliers: [kubectl, helm4]
harm: [kubectl]
