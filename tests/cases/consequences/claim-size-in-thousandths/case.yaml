title: "A claim asks for half a byte"
appliers: [helm4]
harm: [helm4]
