title: Moving the first ordinal drops pod 0 with its data, and starts an empty pod 3
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
