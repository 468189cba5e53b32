title: Harmless memory limit that equals the maximum of a LimitRange
appliers: [kubectl, helm4]
