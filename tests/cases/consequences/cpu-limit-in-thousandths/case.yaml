title: Harmless CPU in thousandths, and memory in thousandths that amounts to 1.2Gi
appliers: [kubectl, helm4]
