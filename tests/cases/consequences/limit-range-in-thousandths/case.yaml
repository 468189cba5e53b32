title: "A LimitRange bounds memory at half a byte"
appliers: [helm4]
harm: [helm4]
