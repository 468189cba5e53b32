title: "Harmless: a rollout of eight autoscaled pods may stop two first"
appliers: [helm4]
