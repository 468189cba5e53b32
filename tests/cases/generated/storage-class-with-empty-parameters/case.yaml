title: Empty parameters are stored as absent, so any update that repeats them is refused
appliers: [kubectl]
