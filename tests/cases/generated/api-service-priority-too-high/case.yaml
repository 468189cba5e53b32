title: The priority of a version may be at most 1000
appliers: [kubectl]
