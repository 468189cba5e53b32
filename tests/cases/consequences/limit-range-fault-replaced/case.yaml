title: "One bound of a LimitRange is met and another broken"
appliers: [helm4]
harm: [helm4]
